#include "base/floats.h"

#define LANE(byte, lane) -((byte) >> (lane) & 1)
#define ONE_MASK(b)                                                                                \
    {LANE(b, 0), LANE(b, 1), LANE(b, 2), LANE(b, 3), LANE(b, 4), LANE(b, 5), LANE(b, 6), LANE(b, 7)}
#define MASKS_4(b) ONE_MASK(b), ONE_MASK((b) + 1), ONE_MASK((b) + 2), ONE_MASK((b) + 3)
#define MASKS_16(b) MASKS_4(b), MASKS_4((b) + 4), MASKS_4((b) + 8), MASKS_4((b) + 12)
#define MASKS_64(b) MASKS_16(b), MASKS_16((b) + 16), MASKS_16((b) + 32), MASKS_16((b) + 48)

const Masks BYTE_MASKS[256] = {MASKS_64(0), MASKS_64(64), MASKS_64(128), MASKS_64(192)};
