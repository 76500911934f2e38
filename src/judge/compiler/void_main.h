/* Renames `void main` and calls it from a real `main`, so that the exit status is 0 and not
   arbitrary. The assembler name connects the two, whichever parameters the source declares.
   Any return type other than `void` conflicts with a declaration here. */
void call_solution_main(int, char **, char **) __asm__("solution_main");
int main(int argc, char **argv, char **envp) { call_solution_main(argc, argv, envp); return 0; }

#if defined __cplusplus || __STDC_VERSION__ > 201710
/* In these languages a declaration must list the parameters, so the macro copies them. */
void check_return_type(void);
#define main(...) check_return_type(void); \
    void solution_main(__VA_ARGS__) __asm__("solution_main"); void solution_main(__VA_ARGS__)
#else
void solution_main() __asm__("solution_main");
#define main solution_main
#endif
