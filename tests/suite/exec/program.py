"""A pyopencl program that knows nothing of oxclc, for layer.rs.

It prints calls of builtins as C would spell them, each with the bits of its result.
"""

import numpy as np
import pyopencl as cl

CALLS = [
    "sin(HUGE)",
    "exp(X)",
    "log(X)",
    "pow(X, 3.3f)",
    "tanh(X)",
    "atan2(X, 7.0f)",
    "erfc(X)",
    "sqrt(X)",
    "length((float3)(X, 2.0f, 0.3f))",
]
COUNT = 64


def main() -> None:
    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue = cl.CommandQueue(context)
    lines = "".join(f"out[{n} * {COUNT} + i] = {call};\n" for n, call in enumerate(CALLS))
    source = f"""kernel void k(global const float *x, global float *out) {{
        size_t i = get_global_id(0);
        float X = x[i], HUGE = X * 1e20f;
        {lines} }}"""
    kernel = cl.Kernel(cl.Program(context, source).build(), "k")

    x = np.linspace(0.01, 8.5, COUNT, dtype=np.float32)
    out = np.empty((len(CALLS), COUNT), dtype=np.uint32)
    given = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=x)
    results = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, out.nbytes)
    kernel(queue, (COUNT,), None, given, results)
    cl.enqueue_copy(queue, out, results)
    for call, row in zip(CALLS, out, strict=True):
        for value, bits in zip(x, row, strict=True):
            huge = float(value * np.float32(1e20)).hex()
            spelled = call.replace("X", f"{float(value).hex()}f").replace("HUGE", f"{huge}f")
            print(f"{spelled}\t{bits}")


if __name__ == "__main__":
    main()
