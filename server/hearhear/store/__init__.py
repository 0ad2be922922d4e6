"""What a server keeps in its data folder: hosts, rooms, meetings, consents, events and sound."""
