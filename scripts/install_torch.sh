#!/bin/sh
# usage: install_torch.sh PYTHON
# On Linux, torch's default build brings several GB of CUDA packages. With no GPU, install its CPU build first.
set -eu

if [ "$(uname -s)" != Linux ] || nvidia-smi >/dev/null 2>&1; then
  exit 0
fi
"$1" -m pip install --no-deps --retries 1 torch --index-url https://download.pytorch.org/whl/cpu 2>/dev/null ||
  echo "No CPU build of torch could be had, so its default build will be installed." >&2
