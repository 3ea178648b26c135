import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def never_download(tmp_path_factory):
    """Without THUMBRULE_DATA the product would go to the authors' repositories."""
    source = os.environ.get("THUMBRULE_DATA", "")
    folder = Path(source) if source and Path(source).is_dir() else tmp_path_factory.mktemp("none")
    os.environ["THUMBRULE_DATA"] = str(folder.resolve())


@pytest.fixture(scope="session")
def authors_data(never_download):
    folder = Path(os.environ["THUMBRULE_DATA"])
    if not any(folder.iterdir()):
        pytest.skip("THUMBRULE_DATA does not hold the authors' data")
    return folder
