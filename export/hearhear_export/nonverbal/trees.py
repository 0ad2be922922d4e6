"""Writes scikit-learn's trees as an ONNX graph from "features" to "importance"."""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier


class _Tree(NamedTuple):
    """One entry for each node."""

    is_leaf: NDArray[Any]
    feature: NDArray[Any]
    threshold: NDArray[Any]
    left: NDArray[Any]
    right: NDArray[Any]
    missing_goes_left: NDArray[Any]
    value: NDArray[Any]


def write_forest(forest: RandomForestClassifier, path: Path) -> None:
    trees = [
        _Tree(
            tree.children_left < 0,
            tree.feature,
            tree.threshold,
            tree.children_left,
            tree.children_right,
            tree.missing_go_to_left,
            tree.value[:, 0, 1] / len(forest.estimators_),
        )
        for tree in (each.tree_ for each in forest.estimators_)
    ]
    _write(trees, 0, "Identity", forest.n_features_in_, path)


def write_boosted(boosted: HistGradientBoostingClassifier, path: Path) -> None:
    """scikit-learn has no public view of these trees."""
    fields = "is_leaf", "feature_idx", "num_threshold", "left", "right", "missing_go_to_left"
    trees = [
        _Tree(*(tree.nodes[name] for name in (*fields, "value"))) for (tree,) in boosted._predictors
    ]
    _write(trees, boosted._baseline_prediction.item(), "Sigmoid", boosted.n_features_in_, path)


def _write(trees: list[_Tree], base: float, finish: str, width: int, path: Path) -> None:
    fields: dict[str, list[Any]] = defaultdict(list)
    for number, tree in enumerate(trees):
        is_leaf = tree.is_leaf.astype(bool)
        leaves = np.flatnonzero(is_leaf)
        threshold = tree.threshold.astype(np.float32)
        # Rounded up, a threshold could reach the very value that it was meant to stay under.
        lower = np.nextafter(threshold, np.float32(-np.inf))
        columns = {
            "nodes_treeids": np.full(len(is_leaf), number),
            "nodes_nodeids": np.arange(len(is_leaf)),
            "nodes_modes": np.where(is_leaf, "LEAF", "BRANCH_LEQ"),
            "nodes_featureids": np.where(is_leaf, 0, tree.feature),
            "nodes_values": np.where(threshold > tree.threshold, lower, threshold),
            "nodes_truenodeids": np.where(is_leaf, 0, tree.left),
            "nodes_falsenodeids": np.where(is_leaf, 0, tree.right),
            "nodes_missing_value_tracks_true": tree.missing_goes_left.astype(int),
            "target_treeids": np.full(len(leaves), number),
            "target_nodeids": leaves,
            "target_ids": np.zeros_like(leaves),
            "target_weights": tree.value[leaves],
        }
        for name, column in columns.items():
            fields[name] += column.tolist()
    settings: dict[str, Any] = {"n_targets": 1, "base_values": [float(base)], **fields}
    nodes = [
        helper.make_node(
            "TreeEnsembleRegressor", ["features"], ["sum"], domain="ai.onnx.ml", **settings
        ),
        helper.make_node(finish, ["sum"], ["importance"]),
    ]
    graph = helper.make_graph(
        nodes,
        "importance",
        [helper.make_tensor_value_info("features", onnx.TensorProto.FLOAT, [None, width])],
        [helper.make_tensor_value_info("importance", onnx.TensorProto.FLOAT, [None, 1])],
    )
    versions = [helper.make_opsetid("", 18), helper.make_opsetid("ai.onnx.ml", 3)]
    onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=8), path)
