"""One job for each optional extra, so that `.ci/smoke` can try them at their lowest versions."""

import copy
import os
import pickle
from importlib import import_module

import pytest

import evenhand as eh
from evenhand.execution.pools import Cluster, WorkerLost

SHORT = {"rules": {"goal": 5}, "seed": 1, "interpreted": True}


def extra(name):
    return import_module(name) if os.environ.get("NEEDS_EXTRAS") else pytest.importorskip(name)


def test_a_cluster_plays_the_same_games_and_its_loss_is_explained():
    distributed = extra("distributed")
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.Client(set_as_default=False, processes=False, n_workers=1, **local) as client:
        away = eh.run("pig", "hold", games=40, scheduler=client, **SHORT)
        cluster = Cluster(client)
    assert away.seats.equals(eh.run("pig", "hold", games=40, **SHORT).seats)
    with pytest.raises(WorkerLost, match="scheduler was lost"):
        list(cluster.results([(abs, (1,))]))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_an_environment_passes_pettingzoos_test_and_can_be_copied():
    extra("pettingzoo")
    from pettingzoo.test import api_test

    env = pickle.loads(pickle.dumps(copy.deepcopy(eh.env("kuhn", interpreted=True))))
    api_test(env, num_cycles=10)


def test_figures_follow_a_slider():
    extra("ipywidgets")
    sliders = eh.explore("pig", "hold", vary={"goal": "5:30"}, games=20, **SHORT)
    sliders.sliders["goal"].value = 30
    assert sliders.wait(120)
    assert sliders.table.set_index("figure").difference["turns"] > 0
