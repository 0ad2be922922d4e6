"""From camera frames to head pose, gaze, nods and shakes."""
