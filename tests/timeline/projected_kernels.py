"""Kernels of PyTorch, cuBLAS, cuDNN, cuFFT and CUB, for `capture` to take on each GPU."""

import torch
from torch.nn import functional

torch.set_default_device("cuda")
torch.manual_seed(0)
HALF, BRAIN, DOUBLE = torch.float16, torch.bfloat16, torch.float64


def values(*shape, dtype=torch.float32):
    return torch.randn(shape, dtype=dtype)


def capture(operator, *arguments, **options):
    """ncu saves and restores all of the process's memory, so each case frees its own."""
    torch.cuda.empty_cache()
    torch.cuda.synchronize()
    torch.cuda.profiler.start()
    operator(*arguments, **options)
    torch.cuda.synchronize()
    torch.cuda.profiler.stop()


for operator, count, dtype in (
    (torch.sigmoid, 30_000_000, torch.float32),
    (torch.tanh, 50_000_000, HALF),
    (torch.exp, 12_000_000, DOUBLE),
    (torch.erfinv, 20_000_000, torch.float32),
    (torch.neg, 3_000_000, BRAIN),
    (torch.abs, 90_000_000, HALF),
    (torch.lgamma, 6_000_000, torch.float32),
    (functional.softplus, 25_000_000, torch.float32),
    (functional.hardswish, 40_000_000, BRAIN),
    (functional.mish, 700_000, torch.float32),
    (torch.isnan, 45_000_000, torch.float32),
    (torch.Tensor.double, 16_000_000, torch.float32),
    (torch.Tensor.normal_, 30_000_000, torch.float32),
    (torch.amax, 70_000_000, HALF),
    (torch.linalg.vector_norm, 24_000_000, DOUBLE),
    (torch.prod, 9_000_000, torch.float32),
):
    capture(operator, values(count, dtype=dtype))
for operator, count in ((torch.atan2, 10**7), (torch.maximum, 3 * 10**7), (torch.div, 4 * 10**6)):
    capture(operator, values(count), values(count))
capture(torch.addcmul, *(values(2 * 10**7) for _ in range(3)))
capture(torch.where, values(2 * 10**7) > 0, values(2 * 10**7), values(2 * 10**7))
capture(torch.dot, values(3 * 10**7), values(3 * 10**7))
capture(torch.cumsum, values(4 * 10**7), 0)
capture(torch.cumprod, values(512, 65536), 0)
capture(torch.roll, values(6000, 5000), 17, 1)
capture(torch.log_softmax, values(30000, 1000, dtype=HALF), 1)
capture(torch.softmax, values(64, 200, 2000), 1)
capture(functional.rms_norm, values(12000, 5120, dtype=BRAIN), (5120,))
capture(functional.group_norm, values(24, 128, 96, 96), 32)
capture(functional.avg_pool2d, values(24, 96, 112, 112), 3, 2)
capture(functional.interpolate, values(8, 64, 128, 128), scale_factor=2, mode="nearest")
capture(functional.pad, values(16, 64, 160, 160), (2, 2, 2, 2), mode="reflect")
capture(functional.glu, values(10000, 6000, dtype=HALF))
capture(torch.gather, values(5000, 5000), 1, torch.randint(5000, (5000, 2500)))
capture(torch.index_add, values(9000, 1024), 0, torch.randint(9000, (20000,)), values(20000, 1024))
capture(torch.searchsorted, values(10**6).sort().values, values(4 * 10**6))
capture(torch.kthvalue, values(2000, 6000), 100)
capture(torch.fft.fft, values(30000, 512, dtype=torch.complex128))
for m, n, k, dtype in (
    (4, 13824, 5120, HALF),
    (48, 5120, 13824, HALF),
    (224, 11008, 4096, HALF),
    (3072, 5120, 2560, HALF),
    (50000, 64, 512, BRAIN),
    (24, 6144, 6144, torch.float32),
    (1536, 1536, 3072, torch.float32),
    (1, 5000, 6000, DOUBLE),
):
    capture(torch.mm, values(m, k, dtype=dtype), values(k, n, dtype=dtype))
capture(torch.bmm, values(512, 197, 64, dtype=BRAIN), values(512, 64, 200, dtype=BRAIN))
for image, kernel, groups in (
    ((48, 128, 56, 56), (128, 128, 3, 3), 1),
    ((48, 256, 56, 56), (256, 1, 3, 3), 256),
):
    capture(
        functional.conv2d,
        *(
            values(*shape, dtype=HALF).to(memory_format=torch.channels_last)
            for shape in (image, kernel)
        ),
        padding=1,
        groups=groups,
    )
capture(
    functional.scaled_dot_product_attention,
    *(values(6, 24, 1536, 64, dtype=HALF) for _ in range(3)),
    is_causal=True,
)
