import pytest

from tests.release.frozen import RELEASES, read_answers


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def frozen(release):
    return read_answers(release)
