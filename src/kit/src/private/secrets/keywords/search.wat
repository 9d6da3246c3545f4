;; The hot loop of the keyword search. tables.ts lays out the memory, and `npm run generate` compiles this file.
;; JavaScript takes twice as long, mostly for its bounds checks.
(module
  (import "host" "memory" (memory 1))
  (import "host" "found" (func $found (param $keyword i32) (param $at i32)))

  ;; Lists the even places from $at to $end that pass the filter, and returns the end of the list. Each place is
  ;; written, and kept only if its bit is set: a branch here would be mispredicted at every hit.
  (func $sift (param $at i32) (param $end i32) (param $list i32) (result i32)
    (local $four i32)
    (loop $places
      (i32.store (local.get $list) (local.get $at))
      (local.set $four (i32.load (local.get $at)))
      ;; The slot's mask, shifted by the fourth byte.
      (i32.load
        (i32.shl
          (i32.shr_u (i32.mul (i32.and (local.get $four) (i32.const 0x5f5f5f)) (i32.const 0x9e3779b1)) (i32.const 16))
          (i32.const 2)))
      (i32.shr_u (i32.shr_u (local.get $four) (i32.const 24)))
      (i32.and (i32.const 1))
      (i32.shl (i32.const 2))
      (local.set $list (i32.add (local.get $list)))
      (br_if $places (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 2))) (local.get $end))))
    (local.get $list))

  ;; Keeps the listed places whose neighbours fit as well, in the same way. The others are part of another word.
  (func $narrow (param $list i32) (param $listEnd i32) (result i32)
    (local $kept i32) (local $at i32) (local $masks i32)
    (local.set $kept (local.get $list))
    (loop $places
      (if (i32.lt_u (local.get $list) (local.get $listEnd))
        (then
          (i32.store (local.get $kept) (local.tee $at (i32.load (local.get $list))))
          (local.set $masks
            (i32.shl
              (i32.shr_u
                (i32.mul (i32.and (i32.load (local.get $at)) (i32.const 0x1f5f5f5f)) (i32.const 0x85ebca6b))
                (i32.const 17))
              (i32.const 3)))
          (i32.shr_u (i32.load offset=0x80000 (local.get $masks)) (i32.load8_u (i32.sub (local.get $at) (i32.const 1))))
          (i32.and (i32.shr_u (i32.load offset=0x80004 (local.get $masks)) (i32.load8_u offset=4 (local.get $at))))
          (i32.and (i32.const 1))
          (i32.shl (i32.const 2))
          (local.set $kept (i32.add (local.get $kept)))
          (local.set $list (i32.add (local.get $list) (i32.const 4)))
          (br $places))))
    (local.get $kept))

  ;; Reports the keywords of the slot that stand around a place.
  (func $compare (param $place i32)
    (local $entry i32) (local $keyword i32) (local $at i32) (local $left i32)
    ;; The slot's newest entry.
    (local.set $entry
      (i32.load offset=0x40000
        (i32.shl
          (i32.shr_u
            (i32.mul (i32.and (i32.load (local.get $place)) (i32.const 0x5f5f5f)) (i32.const 0x9e3779b1))
            (i32.const 16))
          (i32.const 2))))
    (loop $entries
      (local.set $at (i32.sub (local.get $place) (i32.load offset=4 (local.get $entry))))
      (local.set $keyword (i32.load offset=8 (local.get $entry)))
      (local.set $left (i32.load offset=4 (local.get $keyword)))
      (block $differs
        (loop $characters
          (local.set $left (i32.sub (local.get $left) (i32.const 1)))
          (i32.load8_u (i32.add (local.get $at) (local.get $left)))
          (i32.xor (i32.load8_u offset=8 (i32.add (local.get $keyword) (local.get $left))))
          (br_if $differs (i32.and (i32.const 0x5f)))
          (br_if $characters (local.get $left)))
        (call $found (i32.load (local.get $keyword)) (local.get $at)))
      (br_if $entries (local.tee $entry (i32.load (local.get $entry))))))

  (func (export "search") (param $start i32) (param $end i32) (param $list i32)
    (local $listEnd i32)
    (local.set $listEnd
      (call $narrow (local.get $list) (call $sift (local.get $start) (local.get $end) (local.get $list))))
    (loop $places
      (if (i32.lt_u (local.get $list) (local.get $listEnd))
        (then
          (call $compare (i32.load (local.get $list)))
          (local.set $list (i32.add (local.get $list) (i32.const 4)))
          (br $places))))))
