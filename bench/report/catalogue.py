"""Every benchmark and what makes its section, in the order that they run: the quick and the headline ones first."""

from collections.abc import Callable

from . import ai_tables, bytes_tables, scale_tables, time_tables
from .parts import Report, Section

SECTIONS: dict[str, Callable[[Report], Section]] = {
    "fixed": time_tables.fixed,
    "tick": time_tables.tick,
    "bandwidth": bytes_tables.bandwidth,
    "viewers": bytes_tables.viewers,
    "path": time_tables.path,
    "crowd": time_tables.crowd,
    "client": time_tables.client,
    "scale": scale_tables.scale,
    "cluster": scale_tables.cluster,
    "launch": scale_tables.launch,
    "haven": scale_tables.haven,
    "idle": scale_tables.idle,
    "clients": scale_tables.clients,
    "edit": time_tables.edit,
    "lockstep": bytes_tables.lockstep,
    "rejoin": time_tables.rejoin,
    "bots": bytes_tables.bots,
    "summary": ai_tables.summary,
    "day": ai_tables.day,
    "jobs": ai_tables.jobs,
    "stream": bytes_tables.stream,
    "swarm": scale_tables.swarm,
    "commanders": ai_tables.commanders,
    "realm": ai_tables.realm,
    "reload": time_tables.reload,
}
