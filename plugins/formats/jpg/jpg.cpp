#include "common/jpeg.hpp"

COAREA_PLUGIN(coarea::Jpeg, "jpg", "JPEG: an sRGB picture, for a texture or an environment.")
