"""What must outlast a restart: limits, jobs, erasures, clocks, agendas and open items."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "limits",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("value", sa.JSON, nullable=False),
    )
    op.create_table("erasures", sa.Column("id", sa.String, primary_key=True))
    op.create_table(
        "jobs",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("room_id", sa.String, _part_of("rooms"), nullable=False),
        sa.Column("meeting_id", sa.String, _part_of("meetings")),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("problem", sa.String, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
    )
    op.create_table(
        "open_items",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("room_id", sa.String, _part_of("rooms"), nullable=False, index=True),
        sa.Column("meeting_id", sa.String, nullable=False),
        sa.Column("item", sa.String, nullable=False),
        sa.Column("raised", sa.Double, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("text", sa.String, nullable=False),
        sa.Column("owner", sa.String),
        sa.Column("due", sa.String),
        sa.Column("done", sa.Boolean, nullable=False),
    )
    op.add_column("rooms", sa.Column("agenda", sa.JSON))
    op.add_column("meetings", _flag("superseded"))
    op.add_column("meetings", sa.Column("earlier_id", sa.String))
    op.add_column("meetings", sa.Column("language", sa.String))
    op.add_column("meetings", sa.Column("clock", sa.Double))
    op.add_column("meetings", _flag("analysed"))
    op.add_column("seats", _flag("erasing"))
    op.add_column("seats", _flag("vote_only"))
    op.add_column("seats", sa.Column("kind", sa.String, nullable=False, server_default="person"))
    op.execute(
        "UPDATE meetings SET superseded = 1 WHERE NOT imported AND started < "
        "(SELECT max(started) FROM meetings AS m WHERE m.room_id = meetings.room_id "
        "AND NOT m.imported)"
    )
    # Format 1 kept a language only for the room, and came with a model for English alone.
    op.execute(
        "UPDATE meetings SET language = "
        "(SELECT json_extract(settings, '$.language') FROM rooms WHERE id = room_id)"
    )
    op.execute("UPDATE meetings SET analysed = language IS NULL OR language || '-' LIKE 'en-%'")
    # Format 1 did not store the limit, but it was at least what any meeting was promised.
    op.execute(
        "INSERT INTO limits SELECT 'retention_days', retention_days FROM meetings "
        "WHERE retention_days > 30 ORDER BY retention_days DESC LIMIT 1"
    )


def _part_of(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
