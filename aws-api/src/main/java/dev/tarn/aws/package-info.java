/** The wire protocols of Glue and Athena, over the catalog and the query runner. */
@NullMarked
package dev.tarn.aws;

import org.jspecify.annotations.NullMarked;
