"""One browser and one server to a module. Each test plays at a table of its own."""

import itertools

import pytest
from playwright.sync_api import expect

from tests.browser.parts import PATIENCE_MS, Site
from tests.support import chromium

expect.set_options(timeout=PATIENCE_MS)
_table_numbers = itertools.count()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def running_site(browser, tmp_path_factory):
    with Site(browser, tmp_path_factory.mktemp("data")) as site:
        yield site


@pytest.fixture
def site(running_site):
    running_site.errors.clear()
    yield running_site
    running_site.close_pages()
    assert not running_site.errors


@pytest.fixture
def table():
    return f"table-{next(_table_numbers)}"
