"""Each probe's kernels, and what their timed parts must hold.

Template arguments are spelt as in listing.short_name, with enumerators as numbers.
"""

from collections.abc import Callable
from dataclasses import replace

from rules import Expectation, Timed

Kernels = dict[str, Expectation]

WIDTHS = {1: r"\.U8", 2: r"\.U16", 4: "", 8: r"\.64", 16: r"\.128"}
THROUGH_L1 = r"\.STRONG\.(SM|CTA)"
PAST_L1 = r"\.STRONG\.GPU"
UNCACHED = r"\.STRONG\.SYS"
READ_ONLY = r"\.CONSTANT(\.SYS)?"
STORE = r"STG\.E\.128(\.SYS)?"
TEXTURE = r"TLD(\.SCR)?\.LZ"
UNROLLS = (1, 2, 4, 8)


def ldg(width: int, cache: str) -> str:
    return rf"LDG\.E{WIDTHS[width]}{cache}"


def lds(width: int) -> str:
    return rf"LDS(\.U)?{WIDTHS[width]}"


def sts(width: int) -> str:
    return f"STS{WIDTHS[width]}"


def since(oldest: int) -> Callable[[str], bool]:
    return lambda architecture: int(architecture.rstrip("a")) >= oldest


def on(*architectures: str) -> Callable[[str], bool]:
    return lambda architecture: architecture in architectures


TCGEN05 = on("100a", "103a", "110a")
BLOCK_SCALED = on("120a", "121a")


def native_fp8(architecture: str) -> bool:
    return architecture == "89" or architecture.startswith("12")


def chain(opcode: str, count: int, timed: Timed = Timed.LOOP_BY_CLOCK) -> Expectation:
    return Expectation({opcode: count}, timed, chain=(opcode, opcode), alone_but_for="")


def streams(name: str, load: str, store: str, timed: Timed) -> Kernels:
    """Read, write and copy, at each unroll factor."""
    return {
        f"{name}{op},{unroll}>": Expectation(dict.fromkeys(accesses, unroll), timed)
        for op, accesses in enumerate([[load], [store], [load, store]])
        for unroll in UNROLLS
    }


def gathers(policy: int, cache: str) -> Kernels:
    shapes = [(width, "false") for width in WIDTHS] + [(4, "true"), (16, "true")]
    return {
        f"gather<{width},{policy},{random}>": Expectation({ldg(width, cache): 8}, Timed.LOOP)
        for width, random in shapes
    }


def bank_chains() -> Kernels:
    kernels = {}
    for width in (4, 8, 16):
        kernels[f"bank_chain<{width},false>"] = chain(lds(width), 16)
        kernels[f"bank_chain<{width},true>"] = Expectation(
            {sts(width): 16, lds(4): 16}, chain=(lds(4), sts(width)), alone_but_for=""
        )
    return kernels


FMA_CHAINS = Expectation({"FFMA": 1536}, alone_but_for="")


def independent(expected: Expectation) -> Expectation:
    return replace(expected, chain=None)


MMAS = {
    "Fp64": (r"DMMA\.(16x8x8|8x8x4)", since(90)),
    "AmpereFp64": (r"DMMA\.884", on("80", "86", "87", "89")),
    "Tf32": (r"HMMA\.1688\.F32\.TF32", since(80)),
    "Fp16": (r"HMMA\.16816\.F32", since(80)),
    "TuringFp16": (r"HMMA\.1688\.F32", on("75")),
    "Bf16": (r"HMMA\.16816\.F32\.BF16", since(80)),
    "WhereFp8IsNative<Fp8>": (r"QMMA\.16832\.F32\.E4M3\.E4M3", native_fp8),
    "Int8": (r"IMMA\.16832\.S8\.S8", since(80)),
    "TuringInt8": (r"IMMA\.8816\.S8\.S8", on("75")),
    "SparseTf32": (r"HMMA\.SP\.16816\.F32\.TF32", since(80)),
    "SparseFp16": (r"HMMA\.SP\.16832\.F32", since(80)),
    "SparseBf16": (r"HMMA\.SP\.16832\.F32\.BF16", since(80)),
    "WhereFp8IsNative<SparseFp8>": (r"QMMA\.SP\.16864\.F32\.E4M3\.E4M3", native_fp8),
    "SparseInt8": (r"IMMA\.SP\.16864\.S8\.S8", since(80)),
}

WGMMAS = {
    "Tf32": r"HGMMA\.64x128x8\.F32\.TF32",
    "Fp16": r"HGMMA\.64x128x16\.F32",
    "Bf16": r"HGMMA\.64x128x16\.F32\.BF16",
    "Fp8": r"QGMMA\.64x128x32\.F32\.E4M3\.E4M3",
    "Int8": r"IGMMA\.64x128x32\.S8\.S8",
    "SparseTf32": r"HGMMA\.SP\.64x128x16\.F32\.TF32",
    "SparseFp16": r"HGMMA\.SP\.64x128x32\.F32",
    "SparseBf16": r"HGMMA\.SP\.64x128x32\.F32\.BF16",
    "SparseFp8": r"QGMMA\.SP\.64x128x64\.F32\.E4M3\.E4M3",
    "SparseInt8": r"IGMMA\.SP\.64x128x64\.S8\.S8",
}


def tensors(dependent: bool) -> Kernels:
    kernels = {}
    for name, (opcode, exists_on) in MMAS.items():
        expected = replace(chain(opcode, 16), exists_on=exists_on)
        kernels[f"run_mma<{name},{1 if dependent else 4}>"] = (
            expected if dependent else independent(expected)
        )
    for name, opcode in WGMMAS.items():
        # The loop also builds B's descriptors, and the sparsity metadata.
        kernels[f"run_wgmma<{name},{1 if dependent else 16}>"] = Expectation(
            {opcode: 16, r"WARPGROUP\.DEPBAR\.LE": 16 if dependent else 1},
            chain=(opcode, opcode),
            alone_but_for=r"WARPGROUP\.ARRIVE|U[A-Z].*|MOV|IMAD\.MOV\.U32",
            exists_on=on("90a"),
        )
    return kernels


BLACKWELL_MMAS = {
    "Mxfp8": r"QMMA\.SF\.16832\.F32\.E4M3\.E4M3\.E8",
    "Fp6": r"QMMA\.16832\.F32\.E3M2\.E3M2",
    "Fp4": r"OMMA\.SF\.16864\.F32\.E2M1\.E2M1\.UE4M3\.4X",
}

# The types within a kind differ only in their descriptors, which the host's tests hold.
TCGEN05_MMAS = {
    **dict.fromkeys(("Tf32", "Fp16", "Bf16"), "UTCHMMA"),
    **dict.fromkeys(("Fp8", "Fp6", "Mxfp8"), "UTCQMMA"),
    "Int8": "UTCIMMA",
    "Fp4": r"UTCOMMA\.(4X|BLOCK16)",
}


def blackwell_tensors(dependent: bool) -> Kernels:
    kernels = {}
    for name, opcode in BLACKWELL_MMAS.items():
        expected = replace(chain(opcode, 16), exists_on=BLOCK_SCALED, exact=True)
        kernels[f"run_mma<{name},{1 if dependent else 4}>"] = (
            expected if dependent else independent(expected)
        )
    for name, opcode in TCGEN05_MMAS.items():
        waits = 16 if dependent else 0
        kernels[f"run_tcgen05<{name},{str(dependent).lower()}>"] = Expectation(
            # No election or vote in the loop: one thread issues, from uniform registers.
            {opcode: 16, "UTCBAR": waits, "ELECT|VOTE.*|S2R": 0},
            alone_but_for=None if dependent else "",
            exists_on=on("100a", "110a") if name == "Int8" else TCGEN05,
            exact=True,
        )
    return kernels


def fence(scope: str) -> Expectation:
    return Expectation(
        {r"STG\.E(\.SYS)?": 8, rf"MEMBAR\.SC\.{scope}": 8},
        alone_but_for=r"(CGA)?ERRBAR|CCTL\.IVALL|IMAD\.MOV\.U32",
    )


CHASE = {"chase<0>": chain(ldg(8, THROUGH_L1), 16)}
L2_CHASE = {"chase<1>": chain(ldg(8, PAST_L1), 16)}
REMOTE_CHASE = {"chase<2>": chain(ldg(8, UNCACHED), 16)}
COPY = {"copy_words": Expectation({r"LDG\.E\.128(\.SYS)?": 4, STORE: 4}, Timed.LOOP)}
BUSY = {"keep_busy": Expectation({"FFMA": 1}, Timed.LOOP, at_least=True)}
EMPTY = Expectation({"EXIT": 1}, Timed.KERNEL, alone_but_for="")
CP_ASYNC = r"LDGSTS\.E\.BYPASS\.128"
BULK_COPY = r"UBLKCP\.S\.G"
CLUSTER_BARRIER = {"UCGABAR_ARV": 16, "UCGABAR_WAIT": 16}
# These time the driver's copies, or a library's kernels.
NO_KERNEL: Kernels = {}
# These are assembled from data/instructions.csv, and test_table.py holds them.
TABLE: Kernels = {}

MARCH = {
    "check_marched": Expectation(
        {ldg(16, PAST_L1): 4}, Timed.KERNEL, other_accesses="(RED|ATOM).*"
    ),
    "write_marched": Expectation({r"STG\.E\.128.*": 4}, Timed.KERNEL),
}


def wgmma_shapes() -> Kernels:
    return {
        f"run_wgmma_shape<{n},{shared},{batch}>": Expectation(
            # One wait for each batch: ptxas would serialise instructions whose sums it had to move.
            {rf"HGMMA\.64x{n}x16\.F32": 16, r"WARPGROUP\.DEPBAR\.LE": 16 // batch},
            alone_but_for=r"WARPGROUP\.ARRIVE|U[A-Z].*|R2UR",
            exists_on=on("90a"),
        )
        for n in (8, 16, 32, 64, 96, 128, 192, 256)
        for shared in ("false", "true")
        for batch in (1, 16)
    }


def matrix_moves() -> Kernels:
    shapes = {"1,false": "M88", "2,false": r"M88\.2", "4,false": r"M88\.4", "4,true": r"MT88\.4"}
    kernels = {}
    for name, shape in shapes.items():
        load, store = rf"LDSM\.16\.{shape}", rf"STSM\.16\.{shape}"
        kernels[f"flood_matrices<false,{name}>"] = Expectation({load: 16})
        kernels[f"flood_matrices<true,{name}>"] = Expectation({store: 16}, exists_on=since(90))
        kernels.setdefault(f"chase_matrices<{name[0]}>", chain(load, 16))
    return kernels


def box_copies(opcode: str, exists_on: Callable[[str], bool]) -> Expectation:
    return Expectation({opcode: 1}, at_least=True, exists_on=exists_on)


def timed_loads(cache: str) -> Expectation:
    """The store, which needs the load's result, stands before the second reading of the clock."""
    return Expectation(
        {ldg(4, cache): 1, "STS": 1},
        Timed.STRETCH_BY_CLOCK,
        chain=(ldg(4, cache), "STS"),
        alone_but_for="",
    )


CODE_LOOP = {"run_code": Expectation({"FFMA": 64 * 256}, alone_but_for="")}
CLUSTER_CHASE = {
    "read_partner<true>": replace(chain(rf"LD\.E\.64{UNCACHED}", 8), exists_on=since(90))
}
CLUSTER_STREAM = {
    "read_partner<false>": Expectation({rf"LD\.E\.128{UNCACHED}": 8}, exists_on=since(90))
}
# A loop for each role; that of L2 is the DRAM's at half the length.
BURN = {
    "burn": Expectation(
        {
            "FFMA": 256,
            "DFMA": 256,
            lds(16): 8,
            ldg(16, THROUGH_L1): 8,
            ldg(16, PAST_L1): 8 + 4,
        },
        Timed.LOOPS,
    )
}

PROBES: dict[str, Kernels] = {
    "latency.register": {"fma_chain": chain("FFMA", 512)},
    "latency.shared": {"chase_shared": chain(lds(4), 32)},
    "latency.global": CHASE,
    "latency.sector": CHASE,
    "latency.line": CHASE,
    "latency.carveout": CHASE,
    "latency.translation": L2_CHASE,
    "bandwidth.shared": streams("stream_on_sm<SharedSlice,", lds(16), sts(16), Timed.LOOP_BY_CLOCK),
    "bandwidth.l1": streams(
        "stream_on_sm<L1Slice,", ldg(16, THROUGH_L1), STORE, Timed.LOOP_BY_CLOCK
    ),
    "bandwidth.l2": streams("stream_l2<", ldg(16, PAST_L1), STORE, Timed.LOOP),
    "bandwidth.dram": {
        # The store that keeps a read's loads alive all but never runs.
        name: replace(expected, other_accesses=r"STG\.E(\.SYS)?")
        for name, expected in streams("stream_dram<", ldg(16, PAST_L1), STORE, Timed.KERNEL).items()
    },
    "banks.latency": bank_chains(),
    "banks.throughput": {
        **{f"bank_flood<{width},false>": Expectation({lds(width): 16}) for width in (1, 4, 8, 16)},
        **{f"bank_flood<{width},true>": Expectation({sts(width): 16}) for width in (4, 8, 16)},
    },
    "coalescing.l1": gathers(0, THROUGH_L1),
    "coalescing.l2": gathers(1, PAST_L1),
    "coalescing.dram": gathers(0, THROUGH_L1),
    "instruction.latency": TABLE,
    "instruction.throughput": TABLE,
    "instruction.pairs": TABLE,
    "instruction.surface": {f"run_chains<{count}>": FMA_CHAINS for count in UNROLLS},
    "divergence.paths": {"diverge": Expectation({"FFMA": 32 * 16})},
    "divergence.branch": {
        "choose<false>": Expectation({"FFMA": 256}, alone_but_for=""),
        # CUDA 12 rejoins the lanes with the warp's own barrier.
        "choose<true>": Expectation({"FFMA": 256, r"BSYNC(\.RECONVERGENT)?|WARPSYNC\.ALL": 8}),
    },
    "occupancy.bandwidth": {
        f"read_tiles<{unroll}>": Expectation({ldg(16, PAST_L1): unroll}, Timed.LOOP)
        for unroll in UNROLLS
    },
    "occupancy.latency": {"chase_under_load": CHASE["chase<0>"]},
    # It counts blocks and times nothing. The loop is there to take up registers.
    "occupancy.resident": {
        f"take_census<{registers}>": Expectation({"FFMA": registers}, Timed.LOOP, spills=True)
        for registers in (32, 40, 64, 96, 168)
    },
    "occupancy.spill": {
        f"keep_live<{registers}>": Expectation({"FFMA": 96}, spills=registers <= 96)
        for registers in (128, 96, 80, 64, 48)
    },
    "occupancy.tail": BUSY,
    "sync.barrier": {
        "meet<0>": Expectation({"NOP": 16}, alone_but_for=""),
        "meet<1>": Expectation({r"BAR\.SYNC(\.DEFER_BLOCKING)?": 16}, alone_but_for=""),
        "meet<2>": Expectation({**CLUSTER_BARRIER, r"MEMBAR\.ALL\.GPU": 16}, exists_on=since(90)),
        "meet<3>": Expectation({**CLUSTER_BARRIER, "MEMBAR.*": 0}, exists_on=since(90)),
        "meet<4>": Expectation(
            {r"ATOMG?\.E\.ADD\.STRONG\.GPU": 16}, other_accesses=r"LDG?\.E\.STRONG\.(GPU|SYS)"
        ),
    },
    "sync.fence": {f"publish<{n}>": fence(scope) for n, scope in enumerate(["CTA", "GPU", "SYS"])},
    "atomic.latency": {"chain_shared": chain(r"ATOMS\.ADD", 16)},
    "atomic.shared": {"flood_shared": Expectation({r"ATOMS\.ADD": 16}, alone_but_for="")},
    "atomic.global": {"flood_global": Expectation({r"REDG?\.E\.ADD\.STRONG\.GPU": 16}, Timed.LOOP)},
    "coalescing.stores": {"scatter": Expectation({r"STG\.E(\.SYS)?": 32}, Timed.LOOP)},
    "path.latency": {
        "chase_constant": chain("LDC", 32),
        "chase_read_only": chain(ldg(8, READ_ONLY), 32),
        "chase_texture": chain(TEXTURE, 32),
    },
    "path.bandwidth": {
        "read_window<false>": Expectation({ldg(16, READ_ONLY): 8}),
        "read_window<true>": Expectation({TEXTURE: 8}),
    },
    "async.latency": {
        "copy_and_wait<CpAsync>": Expectation(
            {CP_ASYNC: 16, r"DEPBAR\.LE": 16},
            alone_but_for=r"LDGDEPBAR|U[A-Z].*",
            exists_on=since(80),
        ),
        # The barrier's arrival and wait, and the election of the issuing thread, are part of it.
        "copy_and_wait<Tma>": Expectation(
            {BULK_COPY: 16, r"SYNCS\.ARRIVE\.TRANS64": 16},
            alone_but_for=r"SYNCS.*|ELECT|PLOP3.*|BRA.*|U[A-Z].*|ISETP.*|VIADD|SHF.*|(IMAD\.)?MOV.*",
            exists_on=since(90),
        ),
    },
    "async.bandwidth": {
        "stream_in<CpAsync>": Expectation(
            {CP_ASYNC: 1}, Timed.LOOP, at_least=True, exists_on=since(80)
        ),
        "stream_in<Tma>": Expectation(
            {BULK_COPY: 1}, Timed.LOOP, at_least=True, exists_on=since(90)
        ),
    },
    "cluster.latency": CLUSTER_CHASE,
    "cluster.bandwidth": CLUSTER_STREAM,
    "cache.instruction": CODE_LOOP,
    "cache.neighbours": CODE_LOOP,
    "cache.constant": {"chase_constant_ring": chain("LDC", 32)},
    "cache.l1_sets": {"lap_l1": timed_loads(THROUGH_L1)},
    "cache.l2_sets": {"lap_l2": timed_loads(PAST_L1)},
    "cache.l2_slices": {
        "flood_lines": Expectation(
            {r"REDG?\.E\.ADD\.F32.*": 2, r"MEMBAR\.SC\.GPU": 1}, Timed.STRETCH_BY_CLOCK
        )
    },
    "cache.persisting": {"time_window": timed_loads(PAST_L1)},
    "dram.refresh": {"miss_on_schedule": replace(timed_loads(PAST_L1), exists_on=since(80))},
    "tile.wgmma": wgmma_shapes(),
    "tile.matrix": matrix_moves(),
    "tile.tma": {
        **{f"copy_boxes<0,{later}>": box_copies(r"UTMALDG\.2D", since(90)) for later in (0, 1)},
        "copy_boxes<1,1>": box_copies(r"UTMALDG\.2D\.MULTICAST", on("90a", "100a", "103a", "110a")),
        **{f"copy_boxes<2,{later}>": box_copies(r"UTMASTG\.2D", since(90)) for later in (0, 1)},
    },
    "tile.mbarrier": {
        f"meet_at_mbarrier<{hand_over}>": Expectation(
            {r"SYNCS\.ARRIVE\.TRANS64.*": 16},
            # The wait's own loop and its bound.
            alone_but_for=r"SYNCS.*|BRA.*|(IMAD\.)?MOV.*|BSSY|BSYNC|YIELD|ISETP.*|SHF.*|VIADD",
            exists_on=since(90),
        )
        for hand_over in ("false", "true")
    },
    "tile.cluster": CLUSTER_CHASE | CLUSTER_STREAM,
    "tile.groups": {"note_cluster_sms": Expectation({r"STG\.E.*": 1}, Timed.KERNEL)},
    "tile.sms": BURN,
    "energy.idle": NO_KERNEL,
    "energy.loads": BURN,
    "energy.tensor": tensors(dependent=False),
    "energy.mixed": tensors(dependent=False) | BURN,
    "layout.latency": L2_CHASE,
    "layout.homes": {
        "time_homes": chain(r"ATOMG\.E\.ADD\.64\.STRONG\.GPU", 4, Timed.STRETCH_BY_CLOCK)
    },
    # Each trip stores its reading of the clock.
    "layout.dram": {
        "time_misses": replace(chain(ldg(8, PAST_L1), 1, Timed.LOOP), other_accesses="STS")
    },
    "layout.compute": {"compute_alone": FMA_CHAINS},
    "layout.bandwidth": {"read_alone": Expectation({ldg(16, PAST_L1): 8})},
    "host.pinned": COPY,
    "host.opposed": NO_KERNEL,
    "host.link": NO_KERNEL,
    "host.overlap": BUSY,
    "host.mapped": REMOTE_CHASE,
    "host.registered": NO_KERNEL,
    "host.pageable": NO_KERNEL,
    "host.numa": NO_KERNEL,
    "host.together": NO_KERNEL,
    "peer.copy": COPY,
    "peer.latency": REMOTE_CHASE,
    "peer.group": COPY,
    "launch.cold": {f"never_run<{number}>": EMPTY for number in range(40)},
    "launch.stream": {f"empty_kernel<{size}>": EMPTY for size in (4, 256, 1024, 2048, 4096)},
    "launch.blocks": {"empty_kernel<4>": EMPTY},
    "launch.graph": {"empty_kernel<4>": EMPTY},
    "launch.dependent": {
        "count_up": Expectation({ldg(4, UNCACHED): 1, rf"STG\.E{UNCACHED}": 1}, Timed.KERNEL)
    },
    "tensor.latency": tensors(dependent=True),
    "tensor.burst": tensors(dependent=False),
    "tensor.sustained": tensors(dependent=False),
    "tensor.library": NO_KERNEL,
    "soak.load": tensors(dependent=False) | MARCH,
    "soak.memory": MARCH,
    "tensor.blackwell_latency": blackwell_tensors(dependent=True),
    "tensor.blackwell_burst": blackwell_tensors(dependent=False),
    "tensor.blackwell_sustained": blackwell_tensors(dependent=False),
    "tensor.blackwell_memory": {
        f"stream_tensor_memory<{writes}>": Expectation({opcode: 16}, exists_on=TCGEN05, exact=True)
        for writes, opcode in (("false", r"LDTM\.x16"), ("true", r"STTM\.x16"))
    },
}


def patterns() -> Kernels:
    """Those of `access --measure`."""
    kernels = {}
    for width, suffix in WIDTHS.items():
        kernels[f"flood_pattern<false,{width},0>"] = Expectation({lds(width): 16})
        kernels[f"flood_pattern<true,{width},0>"] = Expectation({sts(width): 16})
        for variant, opcode in (
            ("0,false", ldg(width, THROUGH_L1)),
            ("1,false", ldg(width, PAST_L1)),
            ("1,true", rf"STG\.E{suffix}(\.SYS)?"),
        ):
            kernels[f"repeat_pattern<{width},{variant}>"] = Expectation({opcode: 8}, Timed.LOOP)
    for count, shape in ((1, "M88"), (2, r"M88\.2"), (4, r"M88\.4")):
        kernels[f"flood_pattern<false,16,{count}>"] = Expectation({rf"LDSM\.16\.{shape}": 16})
        kernels[f"flood_pattern<true,16,{count}>"] = Expectation(
            {rf"STSM\.16\.{shape}": 16}, exists_on=since(90)
        )
    return kernels


PATTERNS = patterns()

# These set up, verify or watch, and no figure is their time.
UNTIMED = {
    "check_sums",
    "count_wrong_words",
    "fill_words",
    "link_lines",
    "link_nodes",
    "mark_window",
    "move_bytes",
    "note_sms",
    "read_all",
    "spin",
    "sum_gaps",
}
