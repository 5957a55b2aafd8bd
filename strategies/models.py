"""Each part of the app keeps its own tables; importing them here lets Django find them."""

import strategies.checklist.models
import strategies.clients.models
import strategies.holdings.models
import strategies.profiles.models
import strategies.reports.models
import strategies.scenarios.models
import strategies.shortlist.models
import strategies.strategy.models  # noqa: F401
