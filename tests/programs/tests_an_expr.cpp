// With MISUSE this must not compile, and the message must point to routh::select.

#include <routh/expression/expr.hpp>

int main() {
    const routh::Expr x = routh::parameter("x", 1);
#ifdef MISUSE
    if (x > 0) {
        return 1;
    }
#endif
    return x.constant() ? 1 : 0;
}
