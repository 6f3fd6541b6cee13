/* For measuring sizes only. The ESP8266's GCC can compile for the ESP32's register windows, but its assembler
 * lacks their instructions, so others of the same length stand in. The result does not run. */
.macro entry stack, size
  _nop
.endm

.macro retw
  ret
.endm

.macro retw.n
  ret.n
.endm

.macro call8 target
  call0 \target
.endm

.macro callx8 target
  callx0 \target
.endm
