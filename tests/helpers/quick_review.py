"""Making a review do little work, for tests that are not about what it finds."""

import functools

from evenhand.studies.report import study


def shortened(report):
    """Random players in Python, so that nothing is compiled or trained."""

    @functools.wraps(report)
    def short_report(game, players=None, **options):
        usual = study.QUICK_WORK, study.FULL_WORK
        study.QUICK_WORK = study.FULL_WORK = 1.0
        try:
            return report(game, "random", **options | {"games": 20, "interpreted": True})
        finally:
            study.QUICK_WORK, study.FULL_WORK = usual

    return short_report
