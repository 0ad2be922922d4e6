"""Where frames come from: files, transcripts and WebRTC. Only a source maps to meeting time."""
