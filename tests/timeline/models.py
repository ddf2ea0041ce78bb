"""Traces of PyTorch programs, for `capture`. All weights are random.

Usage: models.py FOLDER
"""

import itertools
import sys

import torch
import torchvision
import transformers
from torch.profiler import ProfilerActivity, profile

HALF = torch.bfloat16


def trace(name, step, steps=1, shapes=True):
    """The first profile is thrown away, since it warms the profiler up too."""
    step()
    for _ in range(2):
        torch.cuda.synchronize()
        with profile(
            activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA], record_shapes=shapes
        ) as profiler:
            for _ in range(steps):
                step()
            torch.cuda.synchronize()
    profiler.export_chrome_trace(f"{sys.argv[1]}/{name}.json")


def tokens(batch, length):
    return torch.randint(1000, (batch, length))


def trace_training(name, model, loss):
    optimizer = torch.optim.AdamW(model.parameters())

    def step():
        optimizer.zero_grad()
        with torch.autocast("cuda", HALF):
            value = loss(model)
        value.backward()
        optimizer.step()

    trace(name, step)


@torch.no_grad()
def llama():
    config = transformers.LlamaConfig(
        hidden_size=5120,
        intermediate_size=13824,
        num_attention_heads=40,
        num_key_value_heads=8,
        num_hidden_layers=4,
    )
    model = transformers.LlamaForCausalLM(config).to(HALF).eval()
    prompt, token = tokens(4, 1024), tokens(4, 1)
    trace("llama-prefill", lambda: model(prompt))
    cache = model(prompt, use_cache=True).past_key_values
    trace("llama-decode", lambda: model(token, past_key_values=cache), 2)


def gpt2():
    text = tokens(8, 1024)
    model = transformers.GPT2LMHeadModel(transformers.GPT2Config(n_layer=3))
    trace_training("gpt2-training", model, lambda model: model(text, labels=text).loss)


@torch.no_grad()
def resnet():
    model = torchvision.models.resnet50().half().eval().to(memory_format=torch.channels_last)
    images = torch.randn(96, 3, 224, 224).half().to(memory_format=torch.channels_last)
    trace("resnet50", lambda: model(images))


@torch.no_grad()
def vit():
    model = torchvision.models.vit_b_16().to(HALF).eval()
    images = torch.randn(64, 3, 224, 224, dtype=HALF)
    trace("vit", lambda: model(images))


@torch.no_grad()
def mend(name, run, shape, steps):
    """Each step uploads an input and downloads the result."""
    given = torch.randn(shape, device="cuda")
    run(given)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = run(given)

    def replay(_):
        graph.replay()
        return result

    modes = (("plain", run), ("graph", replay), ("pinned", run))
    for turn, (mode, compute) in itertools.product(range(7), modes):
        source = torch.randn(shape, pin_memory=mode == "pinned")
        target = torch.zeros(result.shape, pin_memory=mode == "pinned")

        def step(source=source, target=target, compute=compute):
            target.copy_(compute(given.copy_(source)))

        trace(f"{name}-{mode}.{turn}", step, steps, shapes=False)


def classify():
    mend("resnet18", torchvision.models.resnet18().cuda().eval(), (12, 3, 224, 224), 6)


def recur():
    cell = torch.nn.GRUCell(1024, 256).cuda()

    def run(features):
        states = [None]
        for feature in features:
            states.append(cell(feature, states[-1]))
        return torch.stack(states[1:])

    mend("gru", run, (24, 64, 1024), 6)


with torch.device("cuda"):
    for program in (resnet, vit, llama, gpt2):
        program()
for program in (classify, recur):
    program()
