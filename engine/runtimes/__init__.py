"""What supplies the token loop with logits. `loading` picks a runtime for the model and the machine."""

import os

# ONNX Runtime reports to its maker unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# On a GPU, transformers would fetch compiled kernels from the hub and run them, and could load no model offline.
os.environ["USE_HUB_KERNELS"] = "NO"
