"""Rooms that run in real time, and the WebRTC on both ends of them."""
