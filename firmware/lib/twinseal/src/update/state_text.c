#include "twinseal/update.h"

const char *ts_update_state_text(ts_update_state state) {
  static const char *const TEXTS[] = {
      "none under way",
      "loading",
      "on trial",
      "installed",
      "rolled back",
      "refused: no release key is pinned",
      "refused: not signed by the pinned release key",
      "refused: the manifest is not valid",
      "refused: made for another board",
      "refused: an older security version",
      "refused: larger than the slot",
      "refused: the image does not match its hash",
      "failed: cannot write or read the flash",
      "refused: the board cannot start this image",
  };
  return (size_t)state < TS_COUNT(TEXTS) ? TEXTS[state] : "unknown";
}
