"""Fixtures of the tests on Kubernetes. `.ci/cluster` starts the cluster and runs them."""

import os

import pytest
from cluster import Namespace


@pytest.fixture(scope="module")
def namespace(request):
    if "CLUSTER_STATE" not in os.environ:
        pytest.skip("needs the cluster of .ci/cluster")
    namespace = Namespace(request.module.__name__.replace("_", "-"))
    yield namespace
    namespace.close()
