#!/bin/sh
# usage: install_torch.sh PYTHON
# On Linux, torch's default build brings several GB of CUDA packages. With no GPU, install its CPU build first.
set -eu
python=$1
build=torch==2.13.0+cpu

if [ "$(uname -s)" != Linux ] || nvidia-smi >/dev/null 2>&1; then
  exit 0
fi
# A mirror or wheel folder that pip is set up with may have it; PyTorch's own index does.
"$python" -m pip install "$build" 2>/dev/null ||
  "$python" -m pip install "$build" --extra-index-url https://download.pytorch.org/whl/cpu ||
  echo "No CPU build of torch could be had, so its default build will be installed." >&2
