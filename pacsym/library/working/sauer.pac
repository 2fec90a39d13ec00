# Sauer's lemma, by induction on the number of points.
#
# A member c labels the point i positive if label(c, i) > 0. A part of the class is where a function A is positive, and
# so is a set T of points. Leaving out the last point makes twins of some members. One twin of each pair goes to B: the
# rest have no larger dimension than before, and B has a smaller one.

use "../binomials.pac"

let C : finite_set
let label : (C, int) -> real
let A, B, R : C -> real
let T, y : int -> real
let m, d : int
define agree(g, h, m) = forall i in 1..m : label(g, i) > 0 <=> label(h, i) > 0
define distinct(A, m) = forall g in C : forall h in C : A(g) > 0 and A(h) > 0 and agree(g, h, m) => g = h
define gives(c, y, T, m) = forall i in 1..m : T[i] > 0 => (label(c, i) > 0 <=> y[i] > 0)
define given_by(A, y, T, m) = exists c in C : A(c) > 0 and gives(c, y, T, m)
define shattered(A, T, m) = forall y in int -> real : given_by(A, y, T, m)
define points(T, m) = sum(indicator(T[i] > 0) for i in 1..m)
define narrow(A, m, d) = forall T in int -> real : shattered(A, T, m) => points(T, m) <= d
define members(A) = sum(indicator(A(c) > 0) for c in C)
define bound(m, d) = sum(binomial(m, i) for i in 0..d)
define lemma(m) = forall A in C -> real : forall d in int : distinct(A, m) and narrow(A, m, d) => members(A) <= bound(m, d)
define twins(g, c) = A(g) > 0 and label(g, m + 1) <= 0 and agree(g, c, m)
define has_twin(c) = A(c) > 0 and label(c, m + 1) > 0 and (exists g in C : twins(g, c))
define extended(T, last) = fun(indicator(i <= m)*T[i] + indicator(i > m)*last for i in int)

theorem sums_with_no_points
  claim d >= 0 => bound(0, d) >= 1
  claim bound(0, d) >= 0

theorem sums_by_pascals_rule
  assume m >= 0
  claim d >= 0 => sum(binomial(m, i - 1) for i in 0..d) = bound(m, d - 1)
  claim d < 0 => sum(binomial(m, i - 1) for i in 0..d) = bound(m, d - 1)
  calc
    bound(m + 1, d)
      = sum(binomial(m, i) + binomial(m, i - 1) for i in 0..d) by pascal
      = bound(m, d) + sum(binomial(m, i - 1) for i in 0..d)
      = bound(m, d) + bound(m, d - 1)

theorem one_member_for_no_points
  let one in C
  assume A(one) > 0, distinct(A, 0), narrow(A, 0, d)
  claim shattered(A, y, 0)
  claim points(y, 0) <= d
  claim bound(0, d) >= 1 by sums_with_no_points
  claim forall g in C : A(g) > 0 => g = one
  claim members(A) <= sum(indicator(c = one) for c in C)
  claim members(A) <= bound(0, d)

theorem no_points
  assume distinct(A, 0), narrow(A, 0, d)
  claim (exists c in C : A(c) > 0) => members(A) <= bound(0, d) by one_member_for_no_points
  claim bound(0, d) >= 0 by sums_with_no_points
  claim not (exists c in C : A(c) > 0) => members(A) <= 0
  claim members(A) <= bound(0, d)

theorem twins_are_equal_or_told_apart
  let g, h in C
  assume m >= 0, agree(g, h, m), label(g, m + 1) > 0 <=> label(h, m + 1) > 0
  claim agree(g, h, m + 1)
  assume distinct(A, m + 1), A(g) > 0, A(h) > 0
  claim g = h

theorem the_rest_is_distinct
  let g, h in C
  assume m >= 0, distinct(A, m + 1), agree(g, h, m), A(g) > 0, A(h) > 0, B(g) <= 0, B(h) <= 0
  assume forall c in C : has_twin(c) => B(c) > 0
  claim agree(h, g, m)
  claim label(g, m + 1) > 0 and label(h, m + 1) <= 0 => has_twin(g)
  claim label(g, m + 1) > 0 and label(h, m + 1) <= 0 => B(g) > 0
  claim label(h, m + 1) > 0 and label(g, m + 1) <= 0 => has_twin(h)
  claim label(h, m + 1) > 0 and label(g, m + 1) <= 0 => B(h) > 0
  claim label(g, m + 1) > 0 <=> label(h, m + 1) > 0
  claim g = h by twins_are_equal_or_told_apart

theorem one_more_point
  let c in C
  let U : int -> real
  assume m >= 0, gives(c, y, T, m), forall i in 1..m : U[i] = T[i]
  assume U[m + 1] > 0 => (label(c, m + 1) > 0 <=> y[m + 1] > 0)
  claim gives(c, y, U, m + 1)

theorem the_rest_without_the_last_point
  let U : int -> real
  assume m >= 0, given_by(R, y, T, m), forall c in C : R(c) > 0 => A(c) > 0
  assume forall i in 1..m : U[i] = T[i], U[m + 1] = 0
  claim exists c in C : gives(c, y, U, m + 1) and A(c) > 0 by one_more_point
  claim given_by(A, y, U, m + 1)

theorem one_of_two_twins
  let b, c in C
  let U : int -> real
  assume m >= 0, gives(c, y, T, m), A(c) > 0, label(c, m + 1) > 0, twins(b, c), forall i in 1..m : U[i] = T[i]
  claim gives(b, y, T, m)
  claim y[m + 1] > 0 => gives(c, y, U, m + 1) by one_more_point
  claim y[m + 1] <= 0 => gives(b, y, U, m + 1) by one_more_point
  claim y[m + 1] > 0 => given_by(A, y, U, m + 1)
  claim y[m + 1] <= 0 => given_by(A, y, U, m + 1)
  claim given_by(A, y, U, m + 1)

theorem a_member_and_its_twin
  let c in C
  let U : int -> real
  assume m >= 0, gives(c, y, T, m), B(c) > 0, forall h in C : B(h) > 0 => has_twin(h), forall i in 1..m : U[i] = T[i]
  claim has_twin(c)
  claim given_by(A, y, U, m + 1) by one_of_two_twins

theorem twins_with_the_last_point
  let U : int -> real
  assume m >= 0, given_by(B, y, T, m), forall h in C : B(h) > 0 => has_twin(h), forall i in 1..m : U[i] = T[i]
  claim given_by(A, y, U, m + 1) by a_member_and_its_twin

theorem counting_the_last_point
  let U : int -> real
  assume m >= 0, forall i in 1..m : U[i] = T[i], U[m + 1] = last, last = 0 or last = 1
  calc
    points(U, m + 1)
      = points(U, m) + indicator(U[m + 1] > 0)
      = points(T, m) + last

theorem the_rest_is_narrow
  assume m >= 0, narrow(A, m + 1, d), shattered(R, T, m), forall c in C : R(c) > 0 => A(c) > 0
  claim shattered(A, extended(T, 0), m + 1) by the_rest_without_the_last_point
  claim points(extended(T, 0), m + 1) <= d
  claim points(extended(T, 0), m + 1) = points(T, m) + 0 by counting_the_last_point
  claim points(T, m) <= d

theorem the_twins_are_narrower
  assume m >= 0, narrow(A, m + 1, d), shattered(B, T, m), forall h in C : B(h) > 0 => has_twin(h)
  claim shattered(A, extended(T, 1), m + 1) by twins_with_the_last_point
  claim points(extended(T, 1), m + 1) <= d
  claim points(extended(T, 1), m + 1) = points(T, m) + 1 by counting_the_last_point
  claim points(T, m) <= d - 1

theorem the_two_parts
  assume m >= 0, lemma(m), distinct(A, m + 1), narrow(A, m + 1, d)
  assume forall h in C : B(h) > 0 => has_twin(h)
  assume forall c in C : has_twin(c) => B(c) > 0
  assume forall c in C : R(c) > 0 => A(c) > 0 and B(c) <= 0
  claim distinct(R, m) by the_rest_is_distinct
  claim narrow(R, m, d) by the_rest_is_narrow
  claim members(R) <= bound(m, d)
  claim distinct(B, m) by twins_are_equal_or_told_apart
  claim narrow(B, m, d - 1) by the_twins_are_narrower
  claim members(B) <= bound(m, d - 1)
  claim bound(m + 1, d) = bound(m, d) + bound(m, d - 1) by sums_by_pascals_rule
  claim members(R) + members(B) <= bound(m + 1, d)

theorem the_step
  assume m >= 0, lemma(m), distinct(A, m + 1), narrow(A, m + 1, d)
  define paired = fun(indicator(has_twin(c)) for c in C)
  define rest = fun(indicator(A(c) > 0 and not has_twin(c)) for c in C)
  claim forall h in C : indicator(has_twin(h)) > 0 => has_twin(h)
  claim members(rest) + members(paired) <= bound(m + 1, d) by the_two_parts
  claim members(A) = members(rest) + members(paired)
  claim members(A) <= bound(m + 1, d)

theorem any_number_of_points
  assume m >= 0
  claim forall k in 0..m : lemma(k) by induction, no_points, the_step
  assume distinct(A, m), narrow(A, m, d)
  claim members(A) <= bound(m, d)

theorem a_part_gives_what_the_class_gives
  assume shattered(A, T, m)
  claim given_by(A, y, T, m)
  claim exists c in C : gives(c, y, T, m)

theorem the_whole_class
  assume m >= 0, forall g in C : forall h in C : agree(g, h, m) => g = h
  assume forall T in int -> real : (forall y in int -> real : exists c in C : gives(c, y, T, m)) => points(T, m) <= d
  define all = fun(1 for c in C)
  claim narrow(all, m, d) by a_part_gives_what_the_class_gives
  claim members(all) <= bound(m, d) by any_number_of_points
  claim size(C) <= bound(m, d)
