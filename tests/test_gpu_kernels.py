"""Could a GPU run the serving graphs? TensorFlow's kernel registry tells, with no GPU at hand."""

import pytest
from conftest import ROOT

from core.engines import tensorflow_devices  # isort: skip
from tensorflow.python.framework.kernels import get_registered_kernels_for_op

from core.decoding.steps import column
from core.models.library import Library
from core.models.model import Model
from core.networks.window import Windowed

SHIPPED = Library()
FOLDERS = [SHIPPED.folder(n) for n, about in SHIPPED.manifests()[0].items() if not about.is_counted]
FOLDERS.append(ROOT / "tests/format-2/transformer")


def has_gpu_kernel(operation, types):
    def fits(kernel):
        return all(
            set(types.get(rule.name, ())) <= set(rule.allowed_values.list.type)
            for rule in kernel.constraint
        )

    kernels = get_registered_kernels_for_op(operation).kernel
    return any(kernel.device_type in ("GPU", "DEFAULT") and fits(kernel) for kernel in kernels)


def types_of(node):
    return {k: [v.type] if v.type else list(v.list.type) for k, v in node.attr.items()}


def test_the_registry_knows_what_a_gpu_lacks():
    if not has_gpu_kernel("MatMul", {"T": [1]}):
        pytest.skip("this build of TensorFlow has no GPU kernels")
    assert not has_gpu_kernel("ArgMax", {"T": [3]})  # int32


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_every_operation_that_serves_has_a_gpu_kernel(folder):
    if not has_gpu_kernel("MatMul", {"T": [1]}):
        pytest.skip("this build of TensorFlow has no GPU kernels")
    stepper = Model.load(folder, "CPU:0").stepper
    stepper.advance(column([2]), stepper.start(column([5])))
    parts = vars(stepper.stepper if isinstance(stepper, Windowed) else stepper).values()
    graphs = [part for part in parts if isinstance(part, tensorflow_devices.Graph)]
    definitions = [graph.traced.graph.as_graph_def() for graph in graphs]
    nodes = [node for definition in definitions for node in definition.node]
    nodes += [n for d in definitions for loop in d.library.function for n in loop.node_def]
    assert len(graphs) == 2 and "MatMul" in {node.op for node in nodes}
    inputs = {"Placeholder"}  # become the function's arguments
    lacking = {node.op for node in nodes if not has_gpu_kernel(node.op, types_of(node))}
    assert lacking - inputs == set()
