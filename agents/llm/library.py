"""litellm, set up so that it never reaches for the network by itself. It takes seconds to import: load on use."""

import logging
import os
import warnings

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
os.environ["LITELLM_MODE"] = "PRODUCTION"

import litellm

litellm.disable_hf_tokenizer_download = True
litellm.disable_streaming_logging = True
litellm.suppress_debug_info = True
litellm.drop_params = True
# Its own log lines repeat our errors, and can hold addresses with keys in them.
logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
warnings.filterwarnings("ignore", module="pydantic|litellm")

__all__ = ["litellm"]
