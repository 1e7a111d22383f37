from simulate.records.loops import SKIPS, live_items


def test_watching_for_skips_reads_each_item_only_twice():
    items, reads = list(range(1000)), []
    token = SKIPS.set([])
    try:
        assert list(live_items(items, lambda place: reads.append(place) or items[place])) == items
    finally:
        SKIPS.reset(token)
    assert len(reads) == 2 * len(items)
