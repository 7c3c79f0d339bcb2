// The Hive DDL that Athena takes. Queries, views and CTAS are in Trino's grammar instead.
grammar Hive;

options { caseInsensitive = true; }

single: statement ';'? EOF;

statement
    : CREATE (DATABASE | SCHEMA) ifNotExists? name (COMMENT comment=string)? (LOCATION location=string)?
        (WITH DBPROPERTIES properties)?                                           #createDatabase
    | ALTER (DATABASE | SCHEMA) name SET DBPROPERTIES properties                  #alterDatabase
    | DROP (DATABASE | SCHEMA) ifExists? name (RESTRICT | CASCADE)?               #dropDatabase
    | CREATE EXTERNAL? TABLE ifNotExists? table columns? tableClause*             #createTable
    | ALTER TABLE table alteration                                                #alterTable
    | DROP TABLE ifExists? table                                                  #dropTable
    | MSCK REPAIR TABLE table                                                     #repairTable
    | (DESCRIBE | DESC) (EXTENDED | FORMATTED)? table partition? (name ('.' name)*)?  #describe
    | SHOW (DATABASES | SCHEMAS) (LIKE? string)?                                  #showDatabases
    | SHOW (TABLES | VIEWS) ((IN | FROM) name)? (LIKE? string)?                   #showTables
    | SHOW COLUMNS (IN | FROM) table ((IN | FROM) name)?                          #showColumns
    | SHOW CREATE (TABLE | VIEW) table                                            #showCreate
    | SHOW PARTITIONS table partition?                                            #showPartitions
    | SHOW TBLPROPERTIES table ('(' string ')')?                                  #showProperties
    ;

tableClause
    : COMMENT string                                                              #tableComment
    | PARTITIONED BY columns                                                      #partitionedBy
    | CLUSTERED BY '(' name (',' name)* ')' sortedBy? INTO NUMBER BUCKETS         #clusteredBy
    | ROW FORMAT DELIMITED delimiter*                                             #delimited
    | ROW FORMAT SERDE string                                                     #serde
    | WITH SERDEPROPERTIES properties                                             #serdeProperties
    | STORED AS (INPUTFORMAT input=string OUTPUTFORMAT output=string | name)      #storedAs
    | LOCATION string                                                             #tableLocation
    | TBLPROPERTIES properties                                                    #tableProperties
    ;

delimiter
    : (FIELDS | COLLECTION ITEMS | MAP KEYS | LINES) TERMINATED BY string
    | ESCAPED BY string
    | NULL DEFINED AS string
    ;

sortedBy: SORTED BY '(' name (ASC | DESC)? (',' name (ASC | DESC)?)* ')';

alteration
    : ADD ifNotExists? newPartition (','? newPartition)*                          #addPartitions
    | DROP ifExists? partition (','? partition)*                                  #dropPartitions
    | partition RENAME TO partition                                               #renamePartition
    | partition? SET LOCATION string                                              #setLocation
    | partition? (ADD | REPLACE) (COLUMNS | COLUMN) columns (CASCADE | RESTRICT)? #setColumns
    | CHANGE COLUMN? old=name column (FIRST | AFTER after=name)? (CASCADE | RESTRICT)?  #changeColumn
    | SET TBLPROPERTIES properties                                                #setProperties
    | UNSET TBLPROPERTIES ifExists? '(' string (',' string)* ')'                  #unsetProperties
    | RENAME TO table                                                             #renameTable
    ;

newPartition: partition (LOCATION string)?;
partition: PARTITION '(' keyValue (',' keyValue)* ')';
keyValue: name '=' (word? string | NUMBER | word);

columns: '(' column (',' column)* ')';
column: name type (COMMENT string)?;
type: word PRECISION? ('(' NUMBER (',' NUMBER)? ')' | '<' member (',' member)* '>')?;
member: (name ':')? type (COMMENT string)?;

properties: '(' (property (',' property)*)? ')';
property: key=string '=' (value=string | NUMBER | word);

ifExists: IF EXISTS;
ifNotExists: IF NOT EXISTS;
table: name ('.' name)? ('.' name)?;
name: word | BACKQUOTED | DOUBLE_QUOTED;
string: SINGLE_QUOTED | DOUBLE_QUOTED;

// No keyword is reserved.
word
    : WORD
    | ADD | AFTER | ALTER | AS | ASC | BUCKETS | BY | CASCADE | CHANGE | CLUSTERED | COLLECTION | COLUMN | COLUMNS
    | COMMENT | CREATE | DATABASE | DATABASES | DBPROPERTIES | DEFINED | DELIMITED | DESC | DESCRIBE | DROP
    | ESCAPED | EXISTS | EXTENDED | EXTERNAL | FIELDS | FIRST | FORMAT | FORMATTED | FROM | IF | IN | INPUTFORMAT
    | INTO | ITEMS | KEYS | LIKE | LINES | LOCATION | MAP | MSCK | NOT | NULL | OUTPUTFORMAT | PARTITION
    | PARTITIONED | PARTITIONS | PRECISION | RENAME | REPAIR | REPLACE | RESTRICT | ROW | SCHEMA | SCHEMAS
    | SERDE | SERDEPROPERTIES | SET | SHOW | SORTED | STORED | TABLE | TABLES | TBLPROPERTIES | TERMINATED | TO
    | UNSET | VIEW | VIEWS | WITH
    ;

ADD: 'ADD';
AFTER: 'AFTER';
ALTER: 'ALTER';
AS: 'AS';
ASC: 'ASC';
BUCKETS: 'BUCKETS';
BY: 'BY';
CASCADE: 'CASCADE';
CHANGE: 'CHANGE';
CLUSTERED: 'CLUSTERED';
COLLECTION: 'COLLECTION';
COLUMN: 'COLUMN';
COLUMNS: 'COLUMNS';
COMMENT: 'COMMENT';
CREATE: 'CREATE';
DATABASE: 'DATABASE';
DATABASES: 'DATABASES';
DBPROPERTIES: 'DBPROPERTIES';
DEFINED: 'DEFINED';
DELIMITED: 'DELIMITED';
DESC: 'DESC';
DESCRIBE: 'DESCRIBE';
DROP: 'DROP';
ESCAPED: 'ESCAPED';
EXISTS: 'EXISTS';
EXTENDED: 'EXTENDED';
EXTERNAL: 'EXTERNAL';
FIELDS: 'FIELDS';
FIRST: 'FIRST';
FORMAT: 'FORMAT';
FORMATTED: 'FORMATTED';
FROM: 'FROM';
IF: 'IF';
IN: 'IN';
INPUTFORMAT: 'INPUTFORMAT';
INTO: 'INTO';
ITEMS: 'ITEMS';
KEYS: 'KEYS';
LIKE: 'LIKE';
LINES: 'LINES';
LOCATION: 'LOCATION';
MAP: 'MAP';
MSCK: 'MSCK';
NOT: 'NOT';
NULL: 'NULL';
OUTPUTFORMAT: 'OUTPUTFORMAT';
PARTITION: 'PARTITION';
PARTITIONED: 'PARTITIONED';
PARTITIONS: 'PARTITIONS';
PRECISION: 'PRECISION';
RENAME: 'RENAME';
REPAIR: 'REPAIR';
REPLACE: 'REPLACE';
RESTRICT: 'RESTRICT';
ROW: 'ROW';
SCHEMA: 'SCHEMA';
SCHEMAS: 'SCHEMAS';
SERDE: 'SERDE';
SERDEPROPERTIES: 'SERDEPROPERTIES';
SET: 'SET';
SHOW: 'SHOW';
SORTED: 'SORTED';
STORED: 'STORED';
TABLE: 'TABLE';
TABLES: 'TABLES';
TBLPROPERTIES: 'TBLPROPERTIES';
TERMINATED: 'TERMINATED';
TO: 'TO';
UNSET: 'UNSET';
VIEW: 'VIEW';
VIEWS: 'VIEWS';
WITH: 'WITH';

NUMBER: '-'? [0-9]+ ('.' [0-9]+)?;
WORD: [A-Z0-9_]+;
BACKQUOTED: '`' (~'`' | '``')* '`';
SINGLE_QUOTED: '\'' (~['\\] | '\\' . | '\'\'')* '\'';
DOUBLE_QUOTED: '"' (~["\\] | '\\' .)* '"';
REMARK: ('--' ~[\r\n]* | '/*' .*? '*/') -> skip;
SPACE: [ \t\r\n\f]+ -> skip;
UNKNOWN: .;
