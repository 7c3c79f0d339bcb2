/** Results in each format, written as their rows arrive. */
@NullMarked
package dev.tarn.query.output;

import org.jspecify.annotations.NullMarked;
