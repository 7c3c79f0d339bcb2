/** Runs the user's statements, from a script or typed at a prompt. */
@NullMarked
package dev.tarn.cli.shell;

import org.jspecify.annotations.NullMarked;
