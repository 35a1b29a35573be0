"""The local stack: a real etcd and kube-apiserver, a client for them, and controller processes."""

from .client import ApiError, Client
from .cluster import SYSTEM_NAMESPACE, Cluster, Request
from .controller import ACCOUNT, REGION, Controller
from .objects import Object, aws_id, condition, explain, is_ready, manifest, ref, title
from .project import ROOT, binary, crds, kinds, load_yaml, services
from .tools import tool
from .waiting import eventually

__all__ = [
    "ACCOUNT",
    "REGION",
    "ROOT",
    "SYSTEM_NAMESPACE",
    "ApiError",
    "Client",
    "Cluster",
    "Controller",
    "Object",
    "Request",
    "aws_id",
    "binary",
    "condition",
    "crds",
    "eventually",
    "explain",
    "is_ready",
    "kinds",
    "load_yaml",
    "manifest",
    "ref",
    "services",
    "title",
    "tool",
]
