mod random;
mod real;
mod tables;
