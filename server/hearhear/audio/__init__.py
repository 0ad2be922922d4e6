"""From everyone's microphones to each person's own utterances. No I/O and no wall clock."""
