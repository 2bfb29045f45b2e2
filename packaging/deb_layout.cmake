# Moves the staged files to where Debian expects them.
set(share ${CPACK_TEMPORARY_DIRECTORY}/main/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
execute_process(COMMAND gzip -9n ${share}/man/man1/lakatos.1)
