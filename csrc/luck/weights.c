#include "luck/worths.h"
const int16_t WEIGHTS_OF_LUCK[WORTH_WEIGHTS] = {0};
