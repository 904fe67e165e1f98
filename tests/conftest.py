import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from gf2ring import _core
from gf2ring._core import backend as native
from gf2ring._core import plans

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "fresh", settings.get_profile("seeded"), derandomize=False, max_examples=100, print_blob=True
)
settings.load_profile("seeded")

os.environ["MPLBACKEND"] = "agg"  # no plot may open a window


def pytest_configure():
    """A check of another build, such as a sanitizer's, must not pass on the usual one."""
    folders = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    copies = [copy for folder in folders if (copy := Path(folder, "gf2ring")).is_dir()]
    if copies and not copies[0].samefile(Path(_core.__file__).parent):
        raise pytest.UsageError(f"PYTHONPATH names {copies[0]}, but {_core.__file__} was imported")


@pytest.fixture
def tuning(request):
    """Makes plans and kernels those of another CPU. Parametrize it indirectly."""
    before = plans.tuning()
    plans.set_tuning(request.param)
    yield request.param
    plans.set_tuning(before)


@pytest.fixture(params=native.status(), scope="session")
def backend(request):
    """The name of each backend of this architecture. One that cannot run is skipped."""
    status = native.status()[request.param]
    if status != "usable":
        pytest.skip(f"backend {request.param}: {status}")
    return request.param
