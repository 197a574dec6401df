#pragma once

// The identifiers that a generated class or its namespaces cannot have, with a blank after each. A
// `*` stands for any capitals, digits and underscores, and a `?` for an optional f or l.

namespace routh::detail::taken_names {

/// C++20's, and the compilers' own.
inline constexpr const char* keywords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t "
    "char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr "
    "constinit continue decltype default delete do double dynamic_cast else enum explicit export "
    "extern false float for friend goto if inline int long mutable namespace new noexcept not "
    "not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires "
    "return short signed sizeof static static_assert static_cast struct switch template this "
    "thread_local throw true try typedef typeid typename typeof union unsigned using virtual void "
    "volatile wchar_t while xor xor_eq _Alignas _Alignof _Atomic _Bool _Complex _Float* _Generic "
    "_Imaginary _Noreturn _Pragma _Static_assert _Thread_local ";

/// Those that the header's standard includes define, or their neighbours that most programs have.
inline constexpr const char* macros =
    "NULL offsetof assert errno alloca va_arg va_copy va_end va_start stdin stdout stderr EOF WEOF "
    "BUFSIZ FILENAME_MAX FOPEN_MAX TMP_MAX SEEK_* L_tmpnam EXIT_FAILURE EXIT_SUCCESS RAND_MAX "
    "MB_CUR_MAX LC_* NAN SNAN* INFINITY HUGE_VAL* MAXFLOAT FP_* MATH_ERR* math_errhandling M_E? "
    "M_PI*? M_1_PI? M_2_PI? M_2_SQRTPI? M_LN*? M_LOG*? M_SQRT*? INT*_MAX INT*_MIN INT*_WIDTH "
    "INT*_C "
    "UINT* SIZE_MAX PTRDIFF_* WCHAR_* WINT_* SIG_ATOMIC_* CHAR_BIT DBL_* FLT_* BYTE_ORDER *_ENDIAN "
    "FD_SET* FD_CLR FD_ISSET FD_ZERO NDEBUG _GNU_* _GLIBCXX* _POSIX_* _WIN32 linux unix "
    "E2BIG EACCES EADDR* EAFNOSUPPORT EAGAIN EALREADY EBAD* EBUSY ECANCELED ECHILD ECONN* EDEAD* "
    "EDESTADDRREQ EDOM EDQUOT EEXIST EFAULT EFBIG EHOST* EIDRM EILSEQ EINPROGRESS EINTR EINVAL EIO "
    "EISCONN EISDIR ELOOP EMFILE EMLINK EMSGSIZE EMULTIHOP ENAMETOOLONG ENET* ENFILE ENO* ENXIO "
    "EOPNOTSUPP EOVERFLOW EOWNERDEAD EPERM EPIPE EPROTO* ERANGE EREMOTE* ERESTART EROFS ESHUTDOWN "
    "ESPIPE ESRCH ESTALE ETIME ETIMEDOUT ETXTBSY EUSERS EWOULDBLOCK EXDEV ";

/// What those includes declare in the global namespace.
inline constexpr const char* globals =
    "main FILE tm timespec timeval lconv clock_t div_t double_t float_t fpos_t int*_t intmax_t "
    "intptr_t ldiv_t locale_t max_align_t mbstate_t mode_t off_t ptrdiff_t size_t ssize_t time_t "
    "timer_t uint uint*_t uintmax_t uintptr_t ulong ushort va_list wint_t "
    "acos? acosh? asin? asinh? atan? atan2? atanh? cbrt? ceil? copysign? cos? cosh? drem? erf? "
    "erfc? "
    "exp? exp2? exp10? expm1? fabs? fdim? finite? floor? fma? fmax? fmin? fmod? frexp? gamma? "
    "hypot? "
    "ilogb? isinf? isnan? j0? j1? jn? ldexp? lgamma? llrint? llround? log? log1p? log2? log10? "
    "logb? "
    "lrint? lround? modf? nan? nearbyint? nextafter? nexttoward? pow? remainder? remquo? rint? "
    "round? "
    "scalb? scalbln? scalbn? signgam significand? sin? sincos? sinh? sqrt? tan? tanh? tgamma? "
    "trunc? "
    "y0? y1? yn? "
    "abort abs aligned_alloc atexit atof atoi atol atoll bsearch calloc div drand48 exit free "
    "getenv "
    "labs ldiv llabs lldiv malloc qsort quick_exit rand random realloc realpath select setenv "
    "setstate srand srandom strtod strtof strtol strtold strtoll strtoul strtoull system "
    "clearerr fclose feof ferror fflush fgetc fgets fileno fopen fprintf fputc fputs fread freopen "
    "fscanf fseek ftell fwrite getc getchar getline perror popen printf putc putchar puts remove "
    "rename rewind scanf setbuf snprintf sprintf sscanf tmpfile tmpnam ungetc "
    "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper "
    "isxdigit tolower toupper localeconv setlocale clock difftime time index memcpy memset strlen ";

/// The members of `generated_class`, and the arguments that would hide the class's name in them.
inline constexpr const char* members =
    "Scalar routh_format size_at_compile_time size depends_on_velocity depends_on_time names "
    "parameter_names breakpoints parameter with_parameter accelerate mass forces_and_mass "
    "energy_terms canonical_terms residual_slopes truth sign quotient select require place_of bind "
    "constraint_count routh_fixed routh_solve routh_math routh_mass routh_record "
    "routh_has_recording parameters_ fixed_ name value import module ";

} // namespace routh::detail::taken_names
