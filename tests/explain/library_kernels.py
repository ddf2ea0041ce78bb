"""Kernels of cuBLAS and PyTorch, for `capture`."""

import torch

half = torch.randn(8192, 8192, device="cuda", dtype=torch.bfloat16)
single = torch.randn(8192, 8192, device="cuda")
part = single[:4096, :4096].contiguous()
torch.cuda.synchronize()
torch.cuda.profiler.start()
torch.mm(half, half)
torch.mm(part, part)
torch.add(single, single.flip(0))
torch.softmax(single, 1)
single.sum()
single[0, :64].relu()
torch.cuda.synchronize()
torch.cuda.profiler.stop()
