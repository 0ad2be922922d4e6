"""Hosts, rooms, meetings and seats."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "hosts",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("token_hash", sa.String, nullable=False, unique=True),
        sa.Column("created", sa.Double, nullable=False),
    )
    op.create_table(
        "rooms",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("host_id", sa.String, sa.ForeignKey("hosts.id", ondelete="SET NULL")),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("invite_token", sa.String, nullable=False),
        sa.Column("facilitator_token", sa.String, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
    )
    op.create_table(
        "meetings",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("room_id", sa.String, _part_of("rooms"), nullable=False, index=True),
        sa.Column("terms", sa.JSON, nullable=False),
        sa.Column("retention_days", sa.Integer, nullable=False),
        sa.Column("started", sa.Double, nullable=False),
        sa.Column("last_active", sa.Double, nullable=False),
        sa.Column("ended", sa.Boolean, nullable=False),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("imported", sa.Boolean, nullable=False),
    )
    op.create_table(
        "seats",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("meeting_id", sa.String, _part_of("meetings"), nullable=False, index=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("token_hash", sa.String, nullable=False, unique=True),
        sa.Column("analysis_consent", sa.Double, nullable=False),
        sa.Column("recording_consent", sa.Double),
        sa.Column("training_consent", sa.Double),
        sa.Column("removed", sa.Boolean, nullable=False),
    )


def _part_of(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
