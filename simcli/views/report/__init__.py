"""A run or a contest as charts and one page."""

import simcli.views.charts  # noqa: F401 (it must be the one to load matplotlib)
