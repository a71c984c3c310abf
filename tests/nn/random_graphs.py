"""Seeded graphs that reach what ONNX's own cases miss. Each function fills an empty Graph."""

import numpy as np


def window(g, rank):
    kernel = g.between(1, 3, rank)
    pads = [g.between(0, size - 1) for size in kernel * 2]
    return {"kernel_shape": kernel, "strides": g.between(1, 2, rank), "pads": pads}


def activation(g, x):
    return g.pick(
        lambda: x,
        lambda: g.Relu(x),
        lambda: g.Clip(x, 0.0, 1.5),
        lambda: g.LeakyRelu(x, alpha=0.1),
        lambda: g.HardSwish(x),
        lambda: g.HardSigmoid(x),
        lambda: g.Mul(x, g.Sigmoid(x)),
        lambda: g.Div(g.Mul(x, g.Clip(g.Add(x, 3.0), 0.0, 6.0)), 6.0),
        lambda: g.Mul(g.Mul(x, g.Add(g.Erf(g.Div(x, 2**0.5)), 1.0)), 0.5),
        lambda: g.Add(g.Mul(g.Tanh(x), 0.7), 0.2),
    )()


def batch_norm(g, x, channels):
    scale, bias, mean, spread = g.normal(4, channels)
    return g.BatchNormalization(x, scale, bias, mean, spread**2 + 0.5)


def conv(g):
    rank, groups = g.pick(1, 2, 2, 2, 3), g.pick(1, 1, 2, 19)
    inputs, outputs = (1, 1) if groups == 19 else (g.between(1, 9), g.between(1, 70))
    shape = window(g, rank) | {"dilations": g.between(1, g.pick(1, 2), rank)}
    if max(shape["dilations"]) == 1 and g.pick(0, 1):
        del shape["pads"]
        shape["auto_pad"] = g.pick("VALID", "SAME_UPPER", "SAME_LOWER")
    x = g.input(g.normal(g.between(1, 2), inputs * groups, *g.between(5, 60 // rank**2 + 5, rank)))
    w = g.normal(outputs * groups, inputs, *shape["kernel_shape"], scale=0.3)
    bias = g.pick(None, g.normal(outputs * groups))
    y = g.Conv(x, w if g.pick(0, 1, 1) else g.input(w), bias, group=groups, **shape)
    activation(g, batch_norm(g, y, outputs * groups) if g.pick(0, 1) else y)


def winograd(g):
    inputs = g.between(16, 40)
    outputs, pad = g.pick(inputs, g.between(16, 70)), g.pick(0, 1, 1)
    x = g.input(g.normal(g.between(1, 2), inputs, g.between(4, 14), g.between(4, 70)))
    y = g.Conv(x, g.normal(outputs, inputs, 3, 3, scale=0.1), g.normal(outputs), pads=[pad] * 4)
    activation(g, g.Add(y, x) if pad and inputs == outputs else y)


def conv_and_pool(g):
    inputs, outputs = g.pick(1, 3, 16, 24), g.pick(8, 16, 37)
    x = g.input(g.normal(g.between(1, 2), inputs, g.between(4, 21), g.between(4, 140)))
    side = g.pick(1, 3, 3, 3)
    w = g.normal(outputs, inputs, side, side, scale=0.2)
    y = g.Conv(x, w, g.normal(outputs), pads=[side // 2] * 4)
    size = g.pick([2, 2], [2, 2], [2, 1], [1, 2], [4, 1], [3, 3])
    g.MaxPool(g.Relu(y) if g.pick(0, 1) else activation(g, y), kernel_shape=size, strides=size)


def depthwise(g):
    channels, size = g.pick(8, 24, 48, 53), g.pick(3, 5, 7)
    x = g.input(g.normal(1, channels, g.between(1, 20), g.between(1, 90)))
    shape = {"group": channels, "pads": [size // 2] * 4, "strides": g.between(1, 2, 2)}
    activation(g, g.Conv(x, g.normal(channels, 1, size, size), g.normal(channels), **shape))


def conv_transpose(g):
    rank, groups = g.pick(1, 2, 2, 3), g.pick(1, 1, 2)
    inputs, outputs, shape = g.between(1, 9), g.between(1, 20), window(g, rank)
    shape["dilations"] = g.between(1, 2, rank)
    shape["output_padding"] = [g.between(0, stride - 1) for stride in shape["strides"]]
    x = g.input(g.normal(g.between(1, 2), inputs * groups, *g.between(3, 7, rank)))
    w = g.normal(inputs * groups, outputs, *shape["kernel_shape"])
    bias = g.pick(None, g.normal(outputs * groups))
    activation(g, g.ConvTranspose(x, w, bias, group=groups, **shape))


def upsampling_conv_transpose(g):
    """The taps tile the output, as in a detector's head."""
    inputs, outputs, size = g.pick(5, 24, 32), g.pick(1, 6, 24), g.pick([2, 2], [2, 2], [3, 1])
    x = g.input(g.normal(g.between(1, 2), inputs, g.between(1, 9), g.between(1, 70)))
    x = quantized(g, x, 1 / 32, 128) if g.pick(0, 1) else x
    y = g.ConvTranspose(x, g.normal(inputs, outputs, *size), g.normal(outputs), strides=size)
    y = activation(g, y)
    if g.pick(0, 1):
        g.Conv(y, g.normal(3, outputs, 1, 1))


def pool(g):
    rank = g.pick(1, 2, 2, 3)
    x = g.input(g.normal(g.between(1, 2), g.between(1, 20), *g.between(5, 9, rank)))
    if g.pick(0, 1):
        g.MaxPool(x, ceil_mode=g.pick(0, 1), **window(g, rank))
    else:
        g.AveragePool(x, count_include_pad=g.pick(0, 1), **window(g, rank))


def gru(g):
    steps, rows, size, hidden = g.between(1, 60), g.between(1, 15), *g.between(1, 40, 2)
    direction = g.pick("forward", "reverse", "bidirectional")
    sides = 1 + (direction == "bidirectional")
    g.GRU(
        g.input(g.normal(steps, rows, size)),
        g.normal(sides, 3 * hidden, size, scale=0.3),
        g.normal(sides, 3 * hidden, hidden, scale=0.2),
        g.pick(None, g.normal(sides, 6 * hidden), g.normal(sides, 6 * hidden)),
        g.input(np.int32(g.between(1, steps, rows))) if g.pick(0, 1) else None,
        g.input(g.normal(sides, rows, hidden)) if g.pick(0, 1) else None,
        outputs=2,
        direction=direction,
        hidden_size=hidden,
        linear_before_reset=g.pick(0, 1),
    )


def grid_sample(g):
    g.opset = g.pick(16, 20)
    rank = 2 if g.opset == 16 else g.pick(2, 3)
    mode = g.pick("linear", "nearest", "cubic" if rank == 2 else "linear")
    # ONNX Runtime pads a cubic's position rather than its taps; the two agree inside the image.
    reach = 0.75 if mode == "cubic" else 2.5
    grid = g.random.uniform(-reach, reach, (2, *g.between(1, 7, rank), rank))
    g.GridSample(
        g.input(g.normal(2, g.between(1, 3), *g.between(4, 9, rank))),
        g.input(np.float32(grid)),
        mode="bi" + mode if g.opset == 16 and mode != "nearest" else mode,
        padding_mode=g.pick("zeros", "border", "reflection"),
        align_corners=g.pick(0, 1),
    )


def non_max_suppression(g):
    batch, count, centred = g.between(1, 2), g.between(1, 60), g.pick(0, 1)
    boxes = g.input(np.abs(g.normal(batch, count, 4)))
    scores = g.input(g.normal(batch, g.between(1, 3), count))
    limits = [np.int64([g.pick(1, 5, 2**40)]), np.float32([g.pick(0, 0.3, 0.6)]), g.normal(1)]
    g.NonMaxSuppression(boxes, scores, *limits[: g.pick(0, 1, 2, 3, 3)], center_point_box=centred)


def normalizer(g):
    """ONNX Runtime's MAX is signed, so test_by_hand.py has the negative values."""
    norm, x = g.pick("MAX", "L1", "L2"), g.normal(*g.between(1, 40, g.pick(1, 2)), scale=9)
    x = np.abs(x) if norm == "MAX" else x
    kind = g.pick(np.float32, np.float64, np.int32, np.int64)
    g.Normalizer(g.input(x.astype(kind)), norm=norm, domain="ai.onnx.ml")


def matmul(g):
    rows, depth, columns = g.between(1, 130), g.between(1, 50), g.between(1, 140)
    a = g.input(g.normal(*g.pick((), (2,), (2, 3)), rows, depth))
    if g.pick(0, 1):
        g.Softmax(g.MatMul(a, g.input(g.normal(*g.pick((), (1,), (3, 1, 1)), depth, columns))))
    else:
        activation(g, g.Add(g.MatMul(a, g.normal(depth, columns, scale=0.3)), g.normal(columns)))


def between_convs(g):
    """Operators that follow a convolution's layout."""
    channels = g.pick(4, 20)
    x = g.Conv(g.input(g.normal(2, 3, 6, 8)), g.normal(channels, 3, 1, 1))
    scales = np.float32([1, 1, g.pick(0.5, 2, 3), g.pick(1, 1.5, 2)])
    mapping = {
        "coordinate_transformation_mode": g.pick("half_pixel", "asymmetric", "align_corners")
    }
    y = g.pick(
        lambda: g.Resize(x, None, scales, mode="linear", **mapping),
        lambda: g.Resize(x, None, scales, nearest_mode=g.pick("floor", "ceil"), **mapping),
        lambda: g.Mul(x, g.HardSigmoid(g.GlobalAveragePool(x))),
        lambda: g.Sub(x, g.ReduceMean(x, axes=g.pick([1], [2, 3], [-1]))),
        lambda: g.Concat(x, g.Relu(x), axis=g.pick(0, 2, 3)),
        lambda: g.Slice(g.Concat(x, x, axis=1), [2, 1], [channels + 2, 7], [1, 3], [1, 2]),
        lambda: g.Pad(x, [0, 0, 1, 2, 0, 0, 0, 3], mode=g.pick("constant", "edge", "reflect")),
        lambda: g.Add(g.Relu(x), g.normal(*g.pick((8,), (6, 1), (channels, 1, 1)))),
        lambda: g.Softmax(x, axis=g.pick(1, 2, 3)),
        lambda: g.Transpose(x, perm=[0, 1, 3, 2]),
        lambda: batch_norm(g, g.Relu(x), channels),
    )()
    g.Conv(y, g.normal(5, channels, 1, 1))


def quantized(g, x, scale, zero):
    scale, zero = np.float32(scale), np.uint8(zero)
    return g.DequantizeLinear(g.QuantizeLinear(x, scale, zero), scale, zero)


def int8_weights(g, shape, axis=0, limit=63, scale=2.0**-9):
    """Scales that are powers of two keep float arithmetic exact, and so every rounding alike."""
    levels = np.int8(g.between(-limit, limit, shape))
    scales = np.float32(scale * 2.0 ** np.array(g.between(-1, 0, shape[axis])))
    return g.DequantizeLinear(levels, scales, np.zeros(shape[axis], np.int8), axis=axis)


def int8_conv(g):
    inputs = g.pick(1, 3, 6, 32, 32, 64)
    outputs, size = g.pick(inputs, 32, 48, 7), g.pick(1, 3, 3, 3, 6)
    stride = g.pick(1, 1, 1, 2, 4)
    x = g.input(g.normal(g.between(1, 2), inputs, g.between(4, 19), g.between(4, 130)))
    x = quantized(g, x, 1 / 32, g.pick(0, 128))
    # Wider weights are multiplied in float, where Winograd's rounding would break the ties.
    limit = 63 if size == 3 else g.pick(63, 63, 127)
    w = int8_weights(g, (outputs, inputs, size, size), limit=limit)
    bias = np.float32(g.between(-64, 64, outputs)) / 64
    y = g.Conv(x, w, bias, pads=[(size - 1) // 2] * 4, strides=[stride] * 2)
    y = g.Add(y, x) if inputs == outputs and stride == 1 and size % 2 else y
    y = g.Relu(y) if g.pick(0, 1, 1) else y
    if g.pick(0, 1, 1, 1):
        quantized(g, y, 1 / 32, g.pick(0, 0, 128))


def int8_skip(g):
    """A U-Net's way up."""
    channels, height, width = g.pick(5, 32), g.between(1, 9), g.between(1, 40)
    low = quantized(g, g.input(g.normal(1, channels, height, width)), 1 / 32, 128)
    skip = quantized(g, g.input(g.normal(1, channels, 2 * height, 2 * width)), 1 / 64, 0)
    quantized(g, g.Add(g.Resize(low, None, np.float32([1, 1, 2, 2])), skip), 1 / 16, 64)


def int8_matmul(g):
    rows, depth, columns = g.between(1, 130), g.pick(6, 8, 64), g.between(1, 140)
    x = quantized(g, g.input(g.normal(2, rows, depth)), 1 / 32, g.pick(0, 128))
    g.Add(g.MatMul(x, int8_weights(g, (depth, columns), axis=1)), g.normal(columns))


def int8_gru(g):
    steps, rows, size, hidden = g.between(1, 70), g.between(1, 15), g.pick(8, 64), g.pick(12, 32)
    x = quantized(g, g.input(g.normal(steps, rows, size)), 1 / 32, g.pick(0, 128))
    w = g.Reshape(int8_weights(g, (6 * hidden, size), scale=2.0**-8), [2, 3 * hidden, size])
    r = g.Reshape(int8_weights(g, (6 * hidden, hidden), scale=2.0**-8), [2, 3 * hidden, hidden])
    shape = {"direction": "bidirectional", "hidden_size": hidden, "linear_before_reset": 1}
    g.GRU(x, w, r, g.normal(2, 6 * hidden), **shape)


# How many of each are drawn.
FAMILIES = {
    conv: 40,
    winograd: 12,
    conv_and_pool: 40,
    depthwise: 16,
    conv_transpose: 30,
    upsampling_conv_transpose: 16,
    pool: 20,
    gru: 24,
    grid_sample: 40,
    non_max_suppression: 20,
    normalizer: 12,
    matmul: 12,
    between_convs: 44,
    int8_conv: 40,
    int8_skip: 4,
    int8_matmul: 8,
}
