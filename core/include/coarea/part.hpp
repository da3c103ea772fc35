// A mistake in code that two estimators share cancels when they are divided, so every verdict
// lists what they share. Inline library code says COAREA_PART("phase") in its body: the name
// lands in a plugin exactly when the compiler emits that code there. It costs no instruction.
#pragma once

#define COAREA_PART(name) \
    asm inline(".pushsection coarea_parts,\"a\",%progbits; .asciz \"" name "\"; .popsection")
