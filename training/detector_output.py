"""The layout of the detector's output, which training and inference share."""

# These four must match crates/vision/src/detector.rs.
STRIDE = 4
SIZE_MULTIPLE = 64
# The distances to the left, top, right and bottom edges, the anchor's offset, and the attribute.
REGRESSION_SIZE = 7
# A distance in pixels is DISTANCE_SCALE * sinh(output).
DISTANCE_SCALE = 8.0

# Classes whose centres can coincide need separate regression channels: 0 for text, 1 for the rest.
REGRESSION_GROUPS = (1, 0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 1, 1)
