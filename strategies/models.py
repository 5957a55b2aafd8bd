"""Each part of the app keeps its own tables; importing them here lets Django find them."""

import strategies.clients.models
import strategies.holdings.models
import strategies.reports.models  # noqa: F401
