"""`sidelight serve`. Each field is an option, and an environment variable SIDELIGHT_…"""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from sidelight.cli.options import Device, DeviceOption, IndexOption, MethodsOption, SecretOption
from sidelight.errors import BadInputError


class Role(StrEnum):
    LINKER = "linker"
    CANDIDATES = "candidates"
    SCORER = "scorer"
    PASSAGES = "passages"
    WORKER = "worker"
    GATEWAY = "gateway"


class LogLevel(StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"


def _option(panel: str, text: str, **more: Any) -> Any:
    return Option(help=text, rich_help_panel=panel, **more)


def _port(text: str, default: str | bool = True) -> Any:
    return _option("Ports", text, min=0, max=65535, show_default=default)


def _seconds(panel: str, text: str) -> Any:
    return _option(panel, text, min=1, metavar="SECONDS")


def _file(panel: str, text: str) -> Any:
    return _option(panel, text, exists=True, dir_okay=False)


@dataclass
class Serve:
    """Answer gRPC and HTTP until Ctrl-C: everything in one process, or one ROLE of a cluster."""

    role: Annotated[Role | None, Argument(envvar="SIDELIGHT_ROLE", show_default=False)] = None
    index: IndexOption = None
    watch: Annotated[
        bool, Option("--watch", help="Build --index again whenever its sources change.")
    ] = False
    method: MethodsOption = None
    device: DeviceOption = Device.AUTO
    log_level: Annotated[
        LogLevel | None, Option(help="debug logs every call.", show_default="info for a ROLE")
    ] = None

    host: Annotated[str, _option("Ports", "Any other address needs a secret.")] = "127.0.0.1"
    port: Annotated[int | None, _port("gRPC; 0 takes a free one.", "50051, or 7051-7055")] = None
    http_port: Annotated[int, _port("The gateway's HTTP and WebSocket.")] = 8080
    probe_port: Annotated[
        int | None, _port("Only /metrics, /healthz and /readyz.", "none, or 9051-9055")
    ] = None

    secret: SecretOption = field(default="", repr=False)
    tls_cert: Annotated[Path | None, _file("Access", "Serve TLS, and call stages over it.")] = None
    tls_key: Annotated[Path | None, _file("Access", "The certificate's key.")] = None
    tls_ca: Annotated[Path | None, _file("Access", "Who signed the stages' certificates.")] = None
    allow_host: Annotated[list[str] | None, _option("Access", "A name of this server.")] = None
    allow_origin: Annotated[
        list[str] | None, _option("Access", "A site whose pages may call it.")
    ] = None
    max_streams: Annotated[int, _option("Access", "Open at once on a gateway.", min=1)] = 2000
    max_edit_rate: Annotated[float, _option("Access", "Events a second a draft.", min=1)] = 100

    drafts: Annotated[
        Path | None,
        _option(
            "Drafts",
            "A folder for the web editor's Markdown files.",
            metavar="DIR",
            show_default="Documents/Sidelight; for a ROLE, none: the browser keeps them",
        ),
    ] = None
    state: Annotated[
        Path | None, _option("Drafts", "A folder for their store.", show_default="the user's")
    ] = None
    keep_in_memory: Annotated[float, _seconds("Drafts", "For an idle draft.")] = 600
    keep_text: Annotated[float, _seconds("Drafts", "For an idle draft's stored text.")] = 604_800

    linker: Annotated[str, _option("Cluster", "Its address.")] = "127.0.0.1:7051"
    candidates: Annotated[str, _option("Cluster", "Its address.")] = "127.0.0.1:7052"
    scorer: Annotated[str, _option("Cluster", "Its address.")] = "127.0.0.1:7053"
    passages: Annotated[str, _option("Cluster", "Its address.")] = "127.0.0.1:7054"
    stage_timeout: Annotated[float, _seconds("Cluster", "Before a stage counts as hung.")] = 3

    kafka: Annotated[str, _option("Kafka", "Brokers, with commas between.")] = "127.0.0.1:9092"
    kafka_prefix: Annotated[str, _option("Kafka", "Of the topics and the group.")] = "sidelight"
    kafka_partitions: Annotated[int, _option("Kafka", "Of new topics.", min=1)] = 12
    kafka_replicas: Annotated[int, _option("Kafka", "Of new topics, at most.", min=1)] = 3
    kafka_retention: Annotated[
        float, _seconds("Kafka", "For a deleted draft to leave new topics.")
    ] = 86_400
    kafka_tls: Annotated[bool, _option("Kafka", "Connect over TLS.")] = False
    kafka_ca: Annotated[Path | None, _file("Kafka", "Who signed the brokers' certificates.")] = None
    kafka_cert: Annotated[Path | None, _file("Kafka", "A client certificate.")] = None
    kafka_key: Annotated[Path | None, _file("Kafka", "Its key.")] = None
    kafka_sasl: Annotated[str, _option("Kafka", "PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.")] = ""
    kafka_user: Annotated[str, _option("Kafka", "For SASL.")] = ""
    kafka_password: Annotated[str, _option("Kafka", "For SASL.")] = field(default="", repr=False)

    def __post_init__(self) -> None:
        if self.watch and self.role:
            raise BadInputError(
                "--watch goes with no ROLE; run `sidelight build --index DIR` when the sources "
                "change, and every role moves to the new version by itself"
            )
        if self.watch and not self.index:
            raise BadInputError("--watch needs --index, since the sample collection never changes")
        from sidelight.cli.roles import run

        run(self)
