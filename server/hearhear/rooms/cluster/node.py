"""Starts Ray's processes on this machine. Nothing else uses Ray's private parts.

`ray start` and `ray.init` also start a process that asks cloud metadata addresses where it is,
even with usage reporting off, and no setting stops that.
"""

import ipaddress
import os
import socket
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import ifaddr
import psutil
from ray._private.node import Node
from ray._private.parameter import RayParams
from ray.exceptions import AuthenticationError

from hearhear.errors import UserError

_FIREWALLED_VARIABLE = "HEARHEAR_CLUSTER_FIREWALLED"
_PROBE_SECONDS = 5
_WATCH_SECONDS = 2
_OBJECT_STORE_BYTES = 80 * 2**20  # about the least that Ray takes. Events travel inside its calls
_SETTINGS = {
    "enable_metrics_collection": False,
    "enable_worker_prestart": False,
    "prestart_worker_first_driver": False,
    "task_events_report_interval_ms": 0,  # task events would keep error messages, with names
}


class _QuietNode(Node):
    def start_api_server(self, **_: Any) -> None:
        self._webui_url = None


def check_address(host: str, port: int) -> None:
    """Whoever reaches Ray's ports with the token can run code, and its traffic is not encrypted."""
    address = ipaddress.IPv4Address(host)
    if address.is_global or address.is_unspecified or address.is_multicast:
        raise UserError(
            f"A cluster cannot use {host}, which is not private. "
            "Give 127.0.0.1, or an address on a network that only your machines can reach."
        )
    # Given any address but this one, Ray listens on all of the machine's.
    if host != "127.0.0.1" and not os.environ.get(_FIREWALLED_VARIABLE):
        for public in _public_addresses():
            raise UserError(
                f"Ray would also listen on this machine's public address, {public}. Close its TCP "
                f"ports with a firewall, and then set {_FIREWALLED_VARIABLE}=1."
            )
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        raise UserError(
            f"The cluster cannot listen on {host}:{port}: {os.strerror(error.errno or 0)}."
        ) from error


@contextmanager
def head(host: str, port: int, token: str, cores: int) -> Iterator[Node]:
    check_address(host, port)
    with _started(host, token, cores, gcs_server_port=port, _system_config=dict(_SETTINGS)) as node:
        yield node


@contextmanager
def member(head_host: str, head_port: int, token: str, cores: int) -> Iterator[Node]:
    """Joins the cluster, on the address from which this machine reaches the head."""
    address = f"{head_host}:{head_port}"
    try:
        with socket.create_connection((head_host, head_port), _PROBE_SECONDS) as probe:
            host = probe.getsockname()[0]
    except OSError as error:
        raise UserError(
            f"No cluster answers at {address}. Start it with `hearhear serve --cluster {address}`."
        ) from error
    check_address(host, 0)
    try:
        with _started(host, token, cores, gcs_address=address) as node:
            yield node
    except AuthenticationError as error:
        raise UserError(
            "The cluster refused the token. Set HEARHEAR_CLUSTER_TOKEN to the server's."
        ) from error


def wait_until_lost(node: Node, head_host: str, head_port: int) -> None:
    """Ray itself waits a minute for a head that has stopped."""
    while not node.dead_processes():  # type: ignore[no-untyped-call]
        time.sleep(_WATCH_SECONDS)
        try:
            socket.create_connection((head_host, head_port), _PROBE_SECONDS).close()
        except ConnectionRefusedError:
            return
        except OSError:  # the network may recover
            continue


def _public_addresses() -> list[str]:
    own = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    texts = (each if isinstance(each, str) else each[0] for each in own)
    return [text for text in texts if ipaddress.ip_address(text).is_global]


@contextmanager
def _started(host: str, token: str, cores: int, **role: Any) -> Iterator[Node]:
    os.environ["RAY_AUTH_TOKEN"] = token
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as folder:
        parameters = RayParams(
            node_ip_address=host,
            num_cpus=cores,
            num_gpus=0,
            resources={"TPU": 0},  # Ray would ask a metadata address about one
            object_store_memory=_OBJECT_STORE_BYTES,
            temp_dir=folder,
            no_monitor=True,
            include_log_monitor=False,  # type: ignore[arg-type]
            **role,
        )
        node = _QuietNode(parameters, head="gcs_address" not in role, shutdown_at_exit=False)
        family = psutil.Process().children(recursive=True)
        try:
            yield node
        finally:
            node.kill_all_processes(check_alive=False, allow_graceful=True, wait=True)
            for process in family:  # Ray's agents outlive a node that has crashed
                with suppress(psutil.NoSuchProcess):
                    process.kill()
