/** The {@code tarn} command: its flags, and how results are printed. */
@NullMarked
package dev.tarn.cli;

import org.jspecify.annotations.NullMarked;
