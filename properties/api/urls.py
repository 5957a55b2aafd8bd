from properties.api.inputs import new_router
from properties.api.listings import Listings
from properties.api.suburbs import Suburbs

router = new_router()
router.register("listings", Listings, "api-listings")
router.register("suburbs", Suburbs, "api-suburbs")

urlpatterns = router.urls
